import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Figure } from "./measure";

const FILE_BYTES = 200e6;
const MEMORY_TARGET_MB = 300;
const CALLS_IN_A_RUN = 8;
/** The spans that an OpenTelemetry SDK exports at once by default. */
const BATCH = 512;
const COMMAND = join(import.meta.dirname, "../bin/signalbox.js");
const REPORT_PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

/** The lines for one call of a run. A line that holds several calls comes with the first of them. */
const FORMS: Record<string, (run: number, call: number) => string> = {
  "a run a line": (run, call) => (call === 0 ? line({ id: `run-${run}`, messages: messagesOf(run) }) : ""),
  "a message a line": (run, call) =>
    exchange(run, call)
      .map((message) => line({ session_id: `run-${run}`, ...message }))
      .join(""),
  "OTLP batches": (run, call) => {
    if (run % BATCH !== 0) return "";
    const spans = Array.from({ length: BATCH }, (_, index) => toolSpan(run + index, call));
    return line({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  },
};

/** Peak memory and speed of the built `signalbox check` on 200 MB files of lines. */
export async function benchTraces(): Promise<Figure[]> {
  const folder = await mkdtemp(join(tmpdir(), "signalbox-bench-"));
  const file = join(folder, "trace.jsonl");
  const figures: Figure[] = [];
  try {
    for (const [form, lineOf] of Object.entries(FORMS)) {
      const runs = await writeTrace(file, lineOf);
      const { peakMb, seconds } = await timeCheck(file, runs);
      figures.push(
        { name: `check 200 MB, ${form}: peak memory`, value: peakMb, unit: "MB", target: MEMORY_TARGET_MB },
        { name: `check 200 MB, ${form}: time`, value: seconds, unit: "s" },
      );
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  return figures;
}

/** The first call of every run comes before the second of any, so that no run is whole until the file's last part. */
async function writeTrace(file: string, lineOf: (run: number, call: number) => string): Promise<number> {
  function* lines(runs: number): Generator<string> {
    for (let call = 0; call < CALLS_IN_A_RUN; call++) for (let run = 0; run < runs; run++) yield lineOf(run, call);
  }
  const runs = BATCH * Math.ceil(FILE_BYTES / [...lines(BATCH)].join("").length);
  await pipeline(lines(runs), createWriteStream(file));
  return runs;
}

async function timeCheck(file: string, runs: number): Promise<{ peakMb: number; seconds: number }> {
  const started = performance.now();
  const child = spawn(process.execPath, ["--import", REPORT_PEAK, COMMAND, "check", file, "--json"]);
  let reports = 0;
  createInterface({ input: child.stdout }).on("line", () => reports++);
  const [errors] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (reports !== runs || !/^\d+\n$/.test(errors)) throw new Error(`Got ${reports} of ${runs} reports. ${errors}`);
  return { peakMb: Math.round((Number(errors) * 1024) / 1e6), seconds: Math.round(performance.now() - started) / 1000 };
}

function line(record: object): string {
  return `${JSON.stringify(record)}\n`;
}

function messagesOf(run: number): object[] {
  return Array.from({ length: CALLS_IN_A_RUN }, (_, call) => exchange(run, call)).flat();
}

function exchange(run: number, call: number): object[] {
  const request = { id: `call_${call}`, function: { name: "list_orders", arguments: argsOf(run, call) } };
  return [
    { role: "user", content: "List the next page of orders" },
    { role: "assistant", content: null, tool_calls: [request] },
    { role: "tool", tool_call_id: request.id, content: outputOf(run, call) },
  ];
}

function toolSpan(run: number, call: number): object {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "list_orders",
    "gen_ai.tool.call.arguments": argsOf(run, call),
    "gen_ai.tool.call.result": outputOf(run, call),
  };
  return {
    traceId: String(run).padStart(32, "a"),
    spanId: String(call).padStart(16, "b"),
    startTimeUnixNano: `176000000${call}000000000`,
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  };
}

function argsOf(run: number, call: number): string {
  return JSON.stringify({ cursor: `page-${run}-${call}` });
}

function outputOf(run: number, call: number): string {
  const orders = Array.from({ length: 20 }, (_, row) => ({
    id: randomBytes(9).toString("base64url"),
    item: "Brass lever frame, two rows",
    total: 100 + row,
  }));
  return JSON.stringify({ orders, next: `page-${run}-${call + 1}` });
}
