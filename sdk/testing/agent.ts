import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, onTestFinished } from "vitest";
import { startTestServer, type TestServer } from "../../test/support/server";
import { hasPostgres } from "../../test/support/stores";
import { Signalbox, type SignalboxOptions } from "../index";

/** One server for the file: on PostgreSQL when there is one, and else embedded. */
export function serverForFile(): () => TestServer {
  let server: TestServer;
  beforeAll(async () => {
    server = await startTestServer({ database: hasPostgres ? "postgres" : "embedded" });
    return () => server.stop();
  });
  return () => server;
}

export function clientOf(server: TestServer, options: SignalboxOptions = {}): Signalbox {
  return new Signalbox({ url: server.url, key: server.agent.token, ...options });
}

/** Something for a tool to wait at, until the test opens it. */
export function gate(): { passed: Promise<void>; open: () => void } {
  let open = (): void => {};
  const passed = new Promise<void>((resolve) => (open = resolve));
  return { passed, open };
}

export async function untilAborted(signal: AbortSignal): Promise<never> {
  if (!signal.aborted) await once(signal, "abort");
  throw signal.reason;
}

export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-agent-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Bundles programs that import `signalbox/sdk`, so that plain Node runs them, and returns the folder they are in. */
export async function bundle(entryPoints: string[]): Promise<string> {
  const outdir = tempFolder();
  await build({
    entryPoints,
    outdir,
    bundle: true,
    platform: "node",
    format: "esm",
    outExtension: { ".js": ".mjs" },
    alias: { "signalbox/sdk": join(import.meta.dirname, "../index.ts") },
  });
  return outdir;
}

export interface AgentProcess {
  exited: Promise<number | null>;
  output(): string;
  kill(signal: NodeJS.Signals): void;
}

export function startProcess(server: TestServer, args: string[], folder: string, env = {}): AgentProcess {
  const settings = { SIGNALBOX_URL: server.url, SIGNALBOX_KEY: server.agent.token, SIGNALBOX_EXAMPLE_DIR: folder };
  const child = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, ...settings, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk));
  // The pipes close only when the processes that inherited them have ended too.
  const exited = once(child, "close").then(([code]) => code as number | null);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return { exited, output: () => output, kill: (signal) => void child.kill(signal) };
}
