import { SYSTEM } from "../actor";
import { followRecoveries } from "../dead-end/follow-up";
import { closeEscalation } from "../escalation/close";
import type { Json } from "../json";
import { dropPatch } from "../patch/drop";
import type { Plan } from "../plan/plan";
import { planFaults } from "../plan/validate";
import { invalid, Refusal } from "../refusal";
import type { Decision } from "./decision";
import type { RunEventBody } from "./events";
import { allSteps, getAll } from "./lookup";
import type { Step } from "./state";

export function createRun(decision: Decision, plan: Plan): void {
  const faults = planFaults(plan);
  if (faults.length > 0) throw invalid("invalid_plan", faults);
  const data = { risk: plan.risk_level, open: plan.open, steps: plan.steps.length };
  decision.emit({ type: "run.created", data, content: plan });
}

export function setPaused(decision: Decision, paused: boolean, note: string | null): void {
  decision.refuseIfEnded();
  if (decision.run.head.paused === paused) return;
  decision.emit({ type: paused ? "run.paused" : "run.resumed", data: {}, content: { note } });
}

export function abortRun(decision: Decision, note: string | null): void {
  decision.refuseIfEnded();
  endRun(decision, { type: "run.aborted", data: {}, content: { note } });
  const running = allSteps(decision.run).filter((step) => step.status === "running");
  interrupt(decision, running);
}

export function finishRun(decision: Decision, output: Json): void {
  const { head } = decision.run;
  if (!head.open) throw new Refusal("conflict", "not_an_open_run", "A planned run ends when its steps are done");
  if (head.ended?.status === "succeeded") return;
  decision.refuseIfEnded();
  endRun(decision, { type: "run.succeeded", data: {}, content: { output } });
}

/** Closes the run's open items, and ends it. */
export function endRun(decision: Decision, ending: RunEventBody<"run.succeeded" | "run.aborted">): void {
  const { run } = decision;
  for (const patch of getAll(run, "patches", run.head.open_patch_ids)) dropPatch(decision, patch, "The run ended.");
  const ids = run.head.run_escalations.map(({ id }) => id);
  if (run.head.open_escalations > ids.length) {
    for (const { escalation_id } of allSteps(run)) if (escalation_id !== null) ids.push(escalation_id);
  }
  for (const escalation of getAll(run, "escalations", ids)) {
    closeEscalation(decision, escalation, { action: "run_ended", by: SYSTEM });
  }
  followRecoveries(decision, ending.type === "run.aborted" ? "aborted" : "succeeded");
  decision.emit(ending, ending.content ? decision.actor : SYSTEM);
}

/** Asks the agent to stop the live attempts of running steps. */
export function interrupt(decision: Decision, steps: readonly Step[]): void {
  const ids = steps.flatMap((step) => step.attempt_ids.slice(-1));
  for (const { id, step_id, tool } of getAll(decision.run, "attempts", ids)) {
    decision.conclude({ type: "attempt.interrupted", data: { attempt_id: id, step_id, tool } });
  }
}
