import { createHash } from "node:crypto";
import { appendFile, mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { ToolFunction, ToolFunctions } from "signalbox/sdk";

/** Where the shop keeps its files. */
export const folder = resolve(process.env.SIGNALBOX_EXAMPLE_DIR || (await mkdtemp(join(tmpdir(), "signalbox-shop-"))));

/** An `external_id` that lasts as long as the folder: an agent that is started on it again resumes its run. */
export function externalId(job: string): string {
  return `${job}-${createHash("sha256").update(folder).digest("hex").slice(0, 8)}`;
}

export function read(name: string): Promise<string> {
  return readFile(join(folder, name), "utf8");
}

export async function write(name: string, text: string): Promise<void> {
  await writeFile(await pathTo(name), text);
}

export async function writeIfAbsent(name: string, text: string): Promise<void> {
  await writeFile(await pathTo(name), text, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
}

export async function appendRecord(name: string, record: object): Promise<void> {
  await appendFile(await pathTo(name), `${JSON.stringify(record)}\n`);
}

export async function readRecords<Entry>(name: string): Promise<Entry[]> {
  await writeIfAbsent(name, "");
  const lines = (await read(name)).split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line) as Entry);
}

/** Notes each call in calls.jsonl before it runs: the agent's own account, to hold against Signalbox's. */
export function withLedger(job: string, functions: ToolFunctions): ToolFunctions {
  const entries = Object.entries(functions).map(([tool, run]): [string, ToolFunction] => [
    tool,
    async (args: unknown, context) => {
      const { stepId: step_id, attemptId: attempt_id, idempotencyKey: idempotency_key } = context;
      await appendRecord("calls.jsonl", { job, step_id, tool, args, attempt_id, idempotency_key });
      return run(args, context);
    },
  ]);
  return Object.fromEntries(entries);
}

async function pathTo(name: string): Promise<string> {
  const path = join(folder, name);
  await mkdir(dirname(path), { recursive: true });
  return path;
}
