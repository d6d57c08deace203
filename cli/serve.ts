import { join } from "node:path";
import { routeTable } from "../app/api";
import { packageRoot } from "../lib/package-root";
import { firstAdminLink } from "../lib/server/access/first-admin";
import { startServer, type RunningServer } from "../lib/server/http/server";
import { readSettings, type Settings } from "../lib/server/settings";
import { consolePages } from "./console-pages";
import { removeServerFile, writeServerFile } from "./server-file";
import { stopSignal } from "./stop-signal";

export async function serve({ port = process.env.PORT, host }: { port?: string; host: string }): Promise<void> {
  const settings = readSettings({ ...process.env, PORT: port });
  await whileServing(settings, host, async ({ url, services }, stopped) => {
    const link = await firstAdminLink(services, settings.publicUrl ?? url);
    console.error(settings.databaseUrl ? "Using PostgreSQL." : `Using the embedded database in ${settings.dataDir}.`);
    process.stdout.write(`Signalbox is at ${url}\n`);
    if (link) process.stdout.write(`Sign in as ${settings.adminEmail} with this one-time link:\n${link}\n`);
    await stopped;
  });
}

/** Serves the API and the console until `work` ends. */
export async function whileServing(
  settings: Settings,
  host: string,
  work: (server: RunningServer, stopped: Promise<void>) => Promise<void>,
): Promise<void> {
  const stopped = stopSignal();
  const pages = consolePages(join(packageRoot, "dist", "console"));
  const server = await startServer({ settings, host, routes: routeTable, pages });
  try {
    // With PostgreSQL the commands need no server, and the data folder need not be writable.
    if (!settings.databaseUrl) writeServerFile(settings.dataDir, server);
    const { model } = settings;
    console.error(model ? `Using the model ${model.name}.` : "No model is set: sentences are read as short commands.");
    await work(server, stopped);
  } finally {
    removeServerFile(settings.dataDir);
    await server.stop();
  }
}
