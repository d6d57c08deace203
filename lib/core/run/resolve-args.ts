import type { Call } from "../escalation/escalation";
import { atPointer, isJsonObject, mapJson, stringifyJson, type Json, type JsonObject } from "../json";
import { isReference, readReference, referencesIn } from "../plan/references";
import { clip, listOf } from "../text";
import { isOffBranch, type Step } from "./state";

export interface ResolvedArgs extends Pick<Call, "args" | "sources"> {
  /** One for each reference that is left as it was. */
  problems: string[];
}

type Source = Pick<Step, "status" | "output">;

/** A few references to one large output can multiply it beyond what can be hashed, stored or sent. */
const MOST_READ_MIB = 64;

/** Replaces each reference by the output that it names. What an output holds is data, and is not resolved in turn. */
export function resolveArgs(args: JsonObject, sourceOf: (stepId: string) => Source | undefined): ResolvedArgs {
  const references = referencesIn(args);
  if (references.length === 0) return { args, sources: [], problems: [] };
  const sources: Call["sources"] = [];
  const problems: string[] = [];
  let index = 0;
  let room = MOST_READ_MIB * 2 ** 20;
  const resolved = mapJson(args, (value): Json | undefined => {
    if (!isReference(value)) return undefined;
    if (room < 0) return value;
    const { from, path } = readReference(value);
    const at = references[index++]?.at ?? "";
    const taken = from.filter((id) => !isOffBranch(sourceOf(id)?.status ?? "dormant"));
    const step_id = taken.find((id) => sourceOf(id)?.status === "succeeded");
    if (step_id === undefined) {
      const states = from.map((id) => `"${id}" (${sourceOf(id)?.status ?? "removed"})`);
      problems.push(`args${at} reads ${listOf(states)}, which gave no output`);
      return value;
    }
    const found = atPointer(sourceOf(step_id)?.output ?? null, path);
    if (found === undefined) {
      problems.push(`args${at} reads ${clip(path, 200)} from "${step_id}", whose output has nothing there`);
      return value;
    }
    room -= lengthOf(found);
    sources.push({ at, step_id, path });
    return found;
  });
  if (room < 0)
    return { args, sources: [], problems: [`args would read more than ${MOST_READ_MIB} MiB from other steps`] };
  if (isJsonObject(resolved)) return { args: resolved, sources, problems };
  return { args, sources: [], problems: [`args is read from "${sources[0]?.step_id}", which gave no object there`] };
}

const lengths = new WeakMap<object, number>();

/** Remembered, since thousands of steps may read the same output. */
function lengthOf(value: Json): number {
  if (typeof value !== "object" || value === null) return String(value).length;
  const length = lengths.get(value) ?? stringifyJson(value).length;
  lengths.set(value, length);
  return length;
}
