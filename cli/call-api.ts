import { randomUUID } from "node:crypto";
import { routeTable } from "../app/api";
import type { Problem } from "../lib/contract/common";
import { createApi } from "../lib/server/http/api";
import { closeServices, openServices } from "../lib/server/services";
import type { Settings } from "../lib/server/settings";
import { SetupError } from "../lib/server/setup-error";
import { reachStore } from "./reach-store";

type Call = (url: string, token: string) => Request;
type Read<Answer> = (response: Response) => Promise<Answer>;

export function callApi<Answer>(settings: Settings, path: string, body?: object): Promise<Answer> {
  return readApi(settings, path, (response) => response.json() as Promise<Answer>, body);
}

/** Calls the API as the store's owner. The store stays open until `read` is done. */
export async function readApi<Answer>(
  settings: Settings,
  path: string,
  read: Read<Answer>,
  body?: object,
): Promise<Answer> {
  const call: Call = (url, token) =>
    new Request(`${url}/api/v1${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  return reachStore<Answer>(settings.dataDir, {
    here: () => callHere(settings, call, read),
    request: call,
    read: (response) => answerOf(response, read),
  });
}

async function callHere<Answer>(settings: Settings, call: Call, read: Read<Answer>): Promise<Answer> {
  const services = await openServices(settings);
  const token = randomUUID();
  try {
    const request = call(`http://127.0.0.1:${settings.port}`, token);
    return await answerOf(await createApi(routeTable, services, token)(request, request.signal), read);
  } finally {
    await closeServices(services);
  }
}

async function answerOf<Answer>(response: Response, read: Read<Answer>): Promise<Answer> {
  if (response.ok) return read(response);
  const { errors } = (await response.json()) as Problem;
  throw new SetupError(errors.map(({ message }) => message.replace(/^\//, "")).join("\n"));
}
