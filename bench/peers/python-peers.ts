import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { WORKLOAD, type Measured } from "./workload";

const TEMPORAL_CLI = "temporalio-cli=1.7.0";

const run = promisify(execFile);
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "signalbox");
const [venv, conda] = [join(cache, "peers"), join(cache, "temporal")];
const python = join(venv, "bin", "python");
const temporal = join(conda, "bin", "temporal");

/** Into the user's cache folder, from PyPI and conda-forge, so that they are no dependency of the project. */
export async function installPeers(): Promise<void> {
  if (!existsSync(python)) await run("python3", ["-m", "venv", venv]);
  await run(python, ["-m", "pip", "install", "--requirement", join(import.meta.dirname, "requirements.txt")]);
  if (existsSync(temporal)) return;
  const from = ["--override-channels", "--channel", "conda-forge"];
  await run("micromamba", ["create", "--yes", "--prefix", conda, ...from, TEMPORAL_CLI]);
}

export function measureLangGraph(databaseUrl: string): Promise<Measured> {
  return measure("langgraph_peer.py", databaseUrl);
}

export function measureTemporal(): Promise<Measured> {
  return measure("temporal_peer.py", temporal);
}

async function measure(script: string, argument: string): Promise<Measured> {
  const args = [join(import.meta.dirname, script), JSON.stringify(WORKLOAD), argument];
  // With no other setting, nothing is traced to an outside service.
  const { stdout } = await run(python, args, { env: { PATH: process.env.PATH } as never, maxBuffer: 2 ** 26 });
  return JSON.parse(stdout) as Measured;
}
