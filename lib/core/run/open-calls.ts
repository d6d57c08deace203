import { isFinding } from "../check/report";
import { warningOf } from "../gate/gate";
import type { StepDefinition } from "../plan/step";
import { stepFaults, tooManySteps } from "../plan/validate";
import { isStopped, type Stopped } from "../policy/stop";
import { invalid, Refusal } from "../refusal";
import { clip } from "../text";
import type { Decision } from "./decision";
import type { CallAnswer, Task } from "./directive";
import { startAttempt } from "./hand-out";
import { find, get, need, type Wanted } from "./lookup";
import { callableTools, prepareCall } from "./prepare-call";
import { screenStep } from "./screen-step";
import { handsOut, isReady, type Run, type Step } from "./state";
import { argsTallyId, callTallyId } from "./tallies";

export type CallRequest = Omit<StepDefinition, "id" | "depends_on"> & { call_id: string; tool: string };

/** Takes a call of an open run, new or repeated, and starts it if it may run. */
export function makeCall(decision: Decision, request: CallRequest, maxSteps: number, start = true): void {
  const { run } = decision;
  if (!run.head.open) {
    throw new Refusal(
      "conflict",
      "not_an_open_run",
      "Only a run created with `open: true` takes calls; ask for `next`",
    );
  }
  const known = stepOfCall(run, request);
  if (run.head.ended?.status === "aborted" || (run.head.ended && known)) return;
  decision.refuseIfEnded();
  const { id, tool = "" } = stepFor(decision, request, known, maxSteps).definition;
  if (mayRepeat(get(run, "steps", id))) decision.emit({ type: "call.repeated", data: { step_id: id, tool } });
  const step = get(run, "steps", id);
  if (!isDue(run, step, decision.circumstances)) return;
  if (start) startAttempt(decision, step);
  else screenStep(decision, step, prepareCall(run, step));
}

function isDue(run: Run, step: Step, controls: { stopped?: Stopped }): boolean {
  return isReady(step) && handsOut(run.head) && !isStopped(controls, step.definition);
}

function mayRepeat({ status, escalation_id, outcome_unknown }: Step): boolean {
  return status === "failed" && escalation_id === null && !outcome_unknown;
}

/** No other id, new or old, gets a call past a person's rejection, or past a failure that they were called about. */
function stepFor(decision: Decision, request: CallRequest, known: Step | undefined, maxSteps: number): Step {
  if (known && !mayRepeat(known)) return known;
  const { call_id, tool, args } = request;
  const twin = stepOfTally(decision.run, argsTallyId(tool, args));
  if (twin && barsItsTwins(twin)) {
    decision.emit({ type: "call.joined", data: { call_id, tool, step_id: twin.definition.id }, content: { args } });
    return twin;
  }
  return known ?? admit(decision, request, maxSteps);
}

/** A request for approval that only expired may be made again. A failure that expired may have taken effect. */
function barsItsTwins({ status, escalation_id, expired }: Step): boolean {
  if (status === "skipped") return expired !== "APPROVAL_REQUIRED";
  return escalation_id !== null && status !== "awaiting_approval";
}

function admit(decision: Decision, request: CallRequest, maxSteps: number): Step {
  const { run } = decision;
  const { call_id, ...fields } = request;
  const { tool } = request;
  const faults = stepFaults({ id: call_id, depends_on: [], ...fields }, callableTools(run, tool), "", true);
  if (faults.length > 0) throw invalid("invalid_call", faults);
  if (run.head.counts.steps >= maxSteps) throw tooManySteps(maxSteps, "");

  // Model endpoints reuse call ids for different calls.
  let id = call_id;
  for (let suffix = run.head.seq; find(run, "steps", id); suffix++) id = `${clip(call_id, 450)}~${suffix}`;
  const step = { id, depends_on: [], ...fields };
  decision.emit({ type: "call.made", data: { call_id, tool, step_id: id }, content: { step } });
  return get(run, "steps", id);
}

/** All that a new call reads, so that it can be loaded at once. */
export function wantedForCall({ call_id, tool, args }: CallRequest): Wanted {
  return { steps: [call_id], tallies: [callTallyId(call_id, tool, args), argsTallyId(tool, args)] };
}

function stepOfCall(run: Run, { call_id, tool, args }: CallRequest): Step | undefined {
  const tallyId = callTallyId(call_id, tool, args);
  need(run, "tallies", [tallyId, argsTallyId(tool, args)]);
  return stepOfTally(run, tallyId);
}

function stepOfTally(run: Run, tallyId: string): Step | undefined {
  const stepId = find(run, "tallies", tallyId)?.step_id ?? null;
  return stepId === null ? undefined : find(run, "steps", stepId);
}

/** What the check held against an output of an open run that it let through. */
export function warningFor({ head }: Run, { status, verdict, vouched }: Step): string | undefined {
  return head.open && status === "succeeded" && verdict && isFinding(verdict) && !vouched
    ? warningOf(verdict)
    : undefined;
}

/** What the agent is told about a call, given the run after `makeCall` and the task that it started, if any. */
export function answerCall(
  run: Run,
  request: CallRequest,
  task: Task | undefined,
  controls: { stopped?: Stopped } = {},
): CallAnswer {
  const step = stepOfCall(run, request);
  const { guidance } = run.brief;
  const common = { step_id: step?.definition.id ?? null, guidance };
  if (task) return { action: "execute", task, ...common };
  if (step?.status === "succeeded")
    return { action: "result", output: step.output, warning: warningFor(run, step), ...common };
  if (run.head.ended || step?.status === "skipped") return { action: "rejected", ...whyRefused(run, step), ...common };
  if (step?.status === "failed" && step.escalation_id === null && step.error) {
    return { action: "result", error: step.error, ...common };
  }
  const ready = (step && isDue(run, step, controls)) || undefined;
  return { action: "wait", escalation_id: step?.escalation_id ?? null, ready, ...common };
}

function whyRefused({ head, brief }: Run, step: Step | undefined): Pick<CallAnswer, "cause" | "reason"> {
  if (step?.expired) {
    const then = head.ended
      ? "The run has ended."
      : barsItsTwins(step)
        ? "Do not repeat it."
        : "It did not run, and you may ask again with a new call.";
    return { cause: "expired", reason: `This call expired: nobody decided on it before the deadline. ${then}` };
  }
  if (head.ended) {
    return {
      cause: "run_ended",
      reason: head.ended.status === "aborted" ? "The run was aborted." : "The run has finished.",
    };
  }
  const words = brief.guidance.filter((told) => told.step_id === step?.definition.id).map((told) => told.text);
  return { cause: "rejected", reason: ["A person rejected this call. Do not repeat it.", ...words].join(" ") };
}
