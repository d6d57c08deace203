import { Readable } from "node:stream";
import type { TraceRun } from "../../lib/core/trace/trace-run";
import { readTraces, type ReadOptions } from "../../lib/traces/read-traces";

/** Reads a file that is given as text, as bytes, or as a value to write as JSON. */
export async function read(file: string | object, { chunkBytes = 65_536, ...options }: Reading = {}) {
  const bytes = Buffer.isBuffer(file) ? file : Buffer.from(typeof file === "string" ? file : JSON.stringify(file));
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  const runs: TraceRun[] = [];
  const damaged: { line: number; message: string }[] = [];
  for await (const item of readTraces(Readable.from(chunks), options)) {
    if (item.kind === "run") runs.push(item.run);
    else damaged.push({ line: item.line, message: item.message });
  }
  return { runs, damaged };
}
type Reading = ReadOptions & { chunkBytes?: number };

/** The only run of a file that must have no damage. */
export async function readRun(file: string | object): Promise<TraceRun> {
  const { runs, damaged } = await read(file);
  if (runs.length !== 1 || damaged.length > 0) throw new Error(`${runs.length} runs, ${JSON.stringify(damaged)}`);
  return runs[0]!;
}

export const lines = (...records: unknown[]) =>
  records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");

export const user = (content: unknown) => ({ role: "user", content });
export const asks = (id: string, name: string, args: unknown = {}) => ({
  role: "assistant",
  content: null,
  tool_calls: [
    { id, type: "function", function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) } },
  ],
});
export const answers = (id: string, content: unknown) => ({ role: "tool", tool_call_id: id, content });

/** A run in OpenAI's chat form with one call. */
export const chatRun = (id: string, output = "On time") => ({
  id,
  messages: [user(`Where is train ${id}?`), asks("c1", "find_train", { train: id }), answers("c1", output)],
});

export const span = (traceId: string, spanId: string, second: number, attributes: object, rest: object = {}) => ({
  traceId,
  spanId,
  startTimeUnixNano: `${1_760_000_000 + second}000000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === "string" ? { stringValue: value } : value,
  })),
  ...rest,
});
export const batch = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
export const executes = (tool: string, result?: unknown) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": tool,
  ...(result !== undefined && { "gen_ai.tool.call.result": result }),
});
