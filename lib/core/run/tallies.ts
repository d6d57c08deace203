import { digestOf } from "../hash";
import type { JsonObject } from "../json";
import { need } from "./lookup";
import type { Run, Step, Tally } from "./state";

export function callTallyId(callId: string, tool: string, args: JsonObject): string {
  return `call:${digestOf([callId, tool, args])}`;
}

export function argsTallyId(tool: string, args: JsonObject): string {
  return `args:${digestOf([tool, args])}`;
}

export function toolTallyId(tool: string): string {
  return `tool:${tool}`;
}

/** The failures of a call's tool with the same arguments, and of that tool in a row. None in a planned run. */
export function talliesOf(run: Run, step: Step): [string, Tally][] {
  if (step.tally_id === null) return [];
  const ids = [step.tally_id, toolTallyId(step.definition.tool ?? "")];
  need(run, "tallies", ids);
  return ids.map((id) => [id, run.tallies.get(id) ?? { step_id: null, failure_ids: [] }]);
}
