import { find } from "../lookup";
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
