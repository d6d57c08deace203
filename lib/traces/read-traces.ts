import { Refusal } from "../core/refusal";
import { buildRun } from "../core/trace/build-run";
import type { TraceRun } from "../core/trace/trace-run";
import { DEFAULT_MAX_DEPTH } from "../core/trace/values";
import { findInRecords, type Located } from "./find-in-records";
import { gatherRuns } from "./gather-runs";
import { readRecords, type Damage } from "./read-records";

export type TraceItem = { kind: "run"; run: TraceRun } | { kind: "damaged"; line: number; message: string };

export interface ReadOptions {
  /** How deep a record's JSON may nest. */
  maxDepth?: number;
}

const KNOWN_FORMS =
  "The known forms are OpenAI chat messages, OpenAI Responses items, Anthropic messages, LangChain messages, " +
  "and OTLP JSON with GenAI or OpenInference attributes: as one document, a list or JSON Lines, " +
  "in UTF-8 and not compressed.";

const MOST_LEADING_DAMAGE = 1000;

/** The runs of a trace file, in order, and its damaged records. A file with no run is refused before any item. */
export async function* readTraces(
  bytes: AsyncIterable<Uint8Array>,
  { maxDepth = DEFAULT_MAX_DEPTH }: ReadOptions = {},
): AsyncGenerator<TraceItem> {
  let position = 0;
  for await (const item of gatherRuns(refuseUnknownForm(findInRecords(readRecords(bytes, maxDepth))))) {
    if (item.kind === "damaged") yield { kind: "damaged", line: item.line, message: item.message };
    else yield { kind: "run", run: buildRun(item, item.line, ++position) };
  }
}

/** Holds damage back until something is known: a file of another kind gets one answer, not one for each line. */
async function* refuseUnknownForm(items: AsyncIterable<Located | Damage>): AsyncGenerator<Located | Damage> {
  const leading: Damage[] = [];
  let isKnown = false;
  for await (const item of items) {
    if (!isKnown && item.kind === "damaged") {
      if (leading.push(item) < MOST_LEADING_DAMAGE) continue;
      throw refusalOf(leading, `None of the first ${MOST_LEADING_DAMAGE} records is a trace in a known form`);
    }
    if (!isKnown) yield* leading;
    isKnown = true;
    yield item;
  }
  if (!isKnown) throw refusalOf(leading, "The file holds no trace in a known form");
}

function refusalOf([first]: readonly Damage[], verdict: string): Refusal {
  if (!first) return new Refusal("invalid", "empty_trace", `The file is empty. ${KNOWN_FORMS}`);
  const cause = `Line ${first.line}: ${first.message}.`;
  if (first.code) return new Refusal("invalid", first.code, cause);
  return new Refusal("invalid", "unknown_trace_form", `${verdict}. ${cause} ${KNOWN_FORMS}`);
}
