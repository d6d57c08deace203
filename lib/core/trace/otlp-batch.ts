import { type JsonObject, stableJson } from "../json";
import { readSpan, type Span } from "./otlp-span";
import type { TraceCall } from "./trace-run";

export interface Batch {
  /** Those that tell of an agent's work. An application's requests and queries do not. */
  spans: Span[];
  /** The traces whose root is in the batch. */
  rooted: string[];
  rejected: number;
}

// In hex, or in the base64 that some exporters write.
const TRACE_ID = /^(?!0+$)([\da-f]{32}|[\w+/-]{22}==)$/;
const SPAN_ID = /^(?!0+$)([\da-f]{16}|[\w+/-]{11}=)$/;
const PARENT_IS_REMOTE = 0x200;

export function sortBatch(received: readonly JsonObject[]): Batch {
  const batch: Batch = { spans: [], rooted: [], rejected: 0 };
  for (const raw of received) {
    const span = readSpan(raw);
    if (!span || !TRACE_ID.test(span.trace) || !SPAN_ID.test(span.id)) {
      batch.rejected++;
      continue;
    }
    // The service that called the agent may export nothing to here.
    if (!SPAN_ID.test(span.parent ?? "") || Number(raw.flags) & PARENT_IS_REMOTE) batch.rooted.push(span.trace);
    if (span.call || span.input || span.turns.length + span.tools.length > 0) batch.spans.push(span);
  }
  return batch;
}

/** Leaves out the calls that a retried batch, or the history on a later model span, tells of again and adds nothing to. */
export function unseenCalls(calls: readonly TraceCall[], earlier: readonly TraceCall[]): TraceCall[] {
  const keyOf = ({ call_id, tool, args }: TraceCall): string => stableJson([call_id, tool, args]);
  const spanIds = new Set(earlier.map(({ span_id }) => span_id));
  const alike = new Map(earlier.map((call) => [keyOf(call), call]));
  return calls.filter((call) => {
    if (call.span_id !== undefined && spanIds.has(call.span_id)) return false;
    const twin = alike.get(keyOf(call));
    if (!twin || (twin.span_id !== undefined && call.span_id !== undefined)) return true;
    return (["output", "error"] as const).some((field) => call[field] !== undefined && twin[field] === undefined);
  });
}
