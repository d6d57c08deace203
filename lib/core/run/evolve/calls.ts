import { find, getAll, need } from "../lookup";
import type { Run } from "../state";
import { argsTallyId, callTallyId } from "../tallies";
import type { Handlers } from "./handlers";
import { addStep, changeStep } from "./steps";

export const callHandlers: Handlers<"call."> = {
  "call.made": (run, { data: { call_id, tool, step_id }, content: { step } }) => {
    const tallyId = argsTallyId(tool, step.args);
    run.tallies.set(tallyId, { step_id, failure_ids: find(run, "tallies", tallyId)?.failure_ids ?? [] });
    run.tallies.set(callTallyId(call_id, tool, step.args), { step_id, failure_ids: [] });
    addStep(run, step, { tally_id: tallyId });
  },
  "call.joined": (run, { data: { call_id, tool, step_id }, content }) => {
    run.tallies.set(callTallyId(call_id, tool, content.args), { step_id, failure_ids: [] });
  },
  "call.repeated": (run, { data }) => {
    changeStep(run, data.step_id, { status: "pending" });
  },
};

/** In an open run, later calls with the same tool and arguments join these, which a person rejected or was called about. */
export function barTwins(run: Run, stepIds: readonly string[]): void {
  const calls = getAll(run, "steps", stepIds).flatMap(({ tally_id, definition }) =>
    tally_id === null ? [] : { tally_id, step_id: definition.id },
  );
  need(
    run,
    "tallies",
    calls.map(({ tally_id }) => tally_id),
  );
  for (const { tally_id, step_id } of calls) {
    run.tallies.set(tally_id, { step_id, failure_ids: find(run, "tallies", tally_id)?.failure_ids ?? [] });
  }
}
