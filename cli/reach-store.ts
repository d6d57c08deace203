import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { StoreInUse } from "../lib/server/database/store-in-use";
import type { Settings } from "../lib/server/settings";
import { SetupError } from "../lib/server/setup-error";
import { readServerFile } from "./server-file";

const WAIT_FOR_STORE_MS = 60_000;

interface Ways<Result> {
  here(): Promise<Result>;
  request(url: string, ownerToken: string): Request;
  read(response: Response): Promise<Result>;
}

/** For a command that reads the store: opening one that is not there would make an empty one. */
export function requireStore({ databaseUrl, dataDir }: Settings): void {
  if (databaseUrl || existsSync(join(dataDir, "database"))) return;
  throw new SetupError(`There is no store in ${dataDir}. Set DATABASE_URL or SIGNALBOX_DATA_DIR.`);
}

/**
 * Does some work in this process, or through the server that holds the embedded store. Another command that holds it,
 * or a server that is still starting, is waited for.
 */
export async function reachStore<Result>(dataDir: string, { here, request, read }: Ways<Result>): Promise<Result> {
  const deadline = Date.now() + WAIT_FOR_STORE_MS;
  for (;;) {
    try {
      return await here();
    } catch (error) {
      if (!(error instanceof StoreInUse) || Date.now() > deadline) throw error;
    }
    const server = readServerFile(dataDir);
    if (server) return read(await callServer(request(server.url, server.ownerToken)));
    await sleep(200);
  }
}

async function callServer(request: Request): Promise<Response> {
  return fetch(request).catch((cause: unknown) => {
    throw new SetupError(`The server that holds the store does not answer at ${new URL(request.url).origin}.`, {
      cause,
    });
  });
}
