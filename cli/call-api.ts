import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { routeTable } from "../app/api";
import type { Problem } from "../lib/contract/common";
import { StoreInUse } from "../lib/server/database/store-in-use";
import { createApi } from "../lib/server/http/api";
import { closeServices, openServices } from "../lib/server/services";
import type { Settings } from "../lib/server/settings";
import { SetupError } from "../lib/server/setup-error";
import { readServerFile } from "./server-file";

const WAIT_FOR_STORE_MS = 60_000;

type Call = (url: string, token: string) => Request;

/**
 * Calls the API as the store's owner: in this process, or through the server that holds the embedded store. Another
 * command that holds it, or a server that is still starting, is waited for.
 */
export async function callApi<Answer>(settings: Settings, path: string, body?: object): Promise<Answer> {
  const call: Call = (url, token) =>
    new Request(`${url}/api/v1${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  const deadline = Date.now() + WAIT_FOR_STORE_MS;
  for (;;) {
    try {
      return await answerOf<Answer>(await callHere(settings, call));
    } catch (error) {
      if (!(error instanceof StoreInUse) || Date.now() > deadline) throw error;
    }
    const server = readServerFile(settings.dataDir);
    if (server) return answerOf(await callServer(call(server.url, server.ownerToken)));
    await sleep(200);
  }
}

async function callHere(settings: Settings, call: Call): Promise<Response> {
  const services = await openServices(settings);
  const token = randomUUID();
  try {
    const request = call(`http://127.0.0.1:${settings.port}`, token);
    return await createApi(routeTable, services, token)(request, request.signal);
  } finally {
    await closeServices(services);
  }
}

async function callServer(request: Request): Promise<Response> {
  return fetch(request).catch((cause: unknown) => {
    throw new SetupError(`The server that holds the store does not answer at ${new URL(request.url).origin}.`, {
      cause,
    });
  });
}

async function answerOf<Answer>(response: Response): Promise<Answer> {
  if (response.ok) return (await response.json()) as Answer;
  const { errors } = (await response.json()) as Problem;
  throw new SetupError(errors.map(({ message }) => message.replace(/^\//, "")).join("\n"));
}
