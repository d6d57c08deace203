import { SYSTEM, type Actor } from "../actor";
import { closeEscalation } from "../escalation/close";
import type { Resolution } from "../escalation/escalation";
import { escalateFailure } from "../escalation/open";
import { urgencyOfRisk } from "../escalation/urgency";
import { openFindings } from "../gate/check-afterwards";
import type { Source } from "../model-try";
import { tooManySteps } from "../plan/validate";
import { patchItem, routeOf } from "../policy/route-item";
import { invalid } from "../refusal";
import type { Decision } from "../run/decision";
import type { RunEventShapes } from "../run/events";
import { interrupt } from "../run/lifecycle";
import { get, getAll } from "../run/lookup";
import type { Run } from "../run/state";
import { assessPatch, type ValidPatch } from "./assess";
import type { Operation } from "./operation";
import type { Patch } from "./patch";
import { summarise } from "./summary";

type Request = Omit<RunEventShapes["patch.requested"]["data"], "patch_id"> &
  RunEventShapes["patch.requested"]["content"];

/** Opens a patch, and returns its id. */
export function openPatch(
  decision: Decision,
  request: Pick<Request, "origin" | "source"> & Partial<Request>,
  by = decision.actor,
): string {
  const { origin, source, type = null, step_id = null, escalation_id = null, action = null } = request;
  const { instruction = null, notes = null, recovery_id = null } = request;
  const patch_id = decision.nextId("pat");
  const data = { patch_id, origin, type, source, step_id, escalation_id, action, recovery_id };
  decision.emit({ type: "patch.requested", data, content: { instruction, notes } }, by);
  return patch_id;
}

export function validOrRefused(
  run: Run,
  operations: readonly Operation[],
  origin: Patch["origin"],
  maxSteps = Infinity,
): ValidPatch {
  const verdict = assessPatch(run, operations, origin);
  if (!verdict.valid) throw invalid("invalid_patch", verdict.faults);
  if (outgrows(run, verdict, maxSteps)) throw tooManySteps(maxSteps, "/operations");
  return verdict;
}

/** A run that is over a limit which was lowered since can still be patched, as long as it does not grow. */
export function outgrows(run: Run, { assessment }: ValidPatch, maxSteps: number): boolean {
  return assessment.revised_plan.length > Math.max(maxSteps, run.head.counts.steps);
}

export interface Proposal {
  operations: Operation[];
  source: Source;
  summary?: string | null;
}

export function propose(decision: Decision, patchId: string, valid: ValidPatch, proposal: Proposal): void {
  const { operations, source, summary } = proposal;
  const route = routeOf(decision, patchItem(valid.assessment), urgencyOfRisk(valid.assessment.risk));
  // A backtrack is decided on its escalation, which has the deadline.
  const deadline = get(decision.run, "patches", patchId).origin === "backtrack" ? null : route.deadline;
  decision.conclude({
    type: "patch.proposed",
    data: { ...aboutPatch(patchId, valid), source, ...route, deadline },
    content: { summary: summary ?? summarise(operations, decision.run), operations, assessment: valid.assessment },
  });
}

export function approveAndApply(decision: Decision, patchId: string, valid: ValidPatch, note: string | null): void {
  const data = { ...aboutPatch(patchId, valid), policy_version: decision.circumstances.policy.version };
  decision.emit({ type: "patch.approved", data, content: { note } });
  apply(decision, patchId, valid);
}

/** Changes the plan, stops what may be stopped, tells the agent, and resolves the escalations whose cause is gone. */
export function apply(decision: Decision, patchId: string, valid: ValidPatch): void {
  const { run } = decision;
  const { application, assessment } = valid;
  const patch = get(run, "patches", patchId);
  const before = assessment.diff.steps.flatMap((change) => {
    const step = run.steps.get(change.step_id);
    return step ? [{ step, change }] : [];
  });
  const interrupted = before.filter(({ change }) => change.running === "interrupted").map(({ step }) => step);
  const overtaken = before.flatMap(({ step, change }) =>
    change.status_after === "failed" && step.escalation_id !== patch.escalation_id ? [] : (step.escalation_id ?? []),
  );

  const data = { ...aboutPatch(patchId, valid), plan_version: run.head.plan_version + 1 };
  decision.conclude({ type: "patch.applied", data, content: application });
  interrupt(decision, interrupted);
  const author = patch.authors[0] ?? SYSTEM;
  for (const { step_id, text } of [...assessment.diff.guidance, ...wordsForTheAgent(run, patch, valid)]) {
    decision.emit({ type: "run.guided", data: { step_id }, content: { text } }, author);
  }
  for (const escalation of getAll(run, "escalations", [...new Set([...overtaken, ...answered(run, patch, valid)])])) {
    const own = escalation.id === patch.escalation_id;
    const closing: { action: Resolution["action"]; by: Actor } = own
      ? { action: patch.action ?? "approve", by: patch.action ? author : decision.actor }
      : { action: "patched", by: patch.decision?.by ?? SYSTEM };
    closeEscalation(decision, escalation, { ...closing, patchId, note: own ? patch.notes : null });
  }
  // A patch leaves a step failed only where its outcome is unknown, which a person must still settle.
  for (const { step_id, status_after } of assessment.diff.steps) {
    if (status_after !== "failed") continue;
    const { escalation_id, attempt_ids } = get(run, "steps", step_id);
    if (escalation_id === null) escalateFailure(decision, step_id, "OUTCOME_UNKNOWN", attempt_ids.slice(-1));
  }
}

/** The escalations that hold no step and that the patch answers: findings whose steps it redoes, and a dead end. */
function answered(run: Run, patch: Patch, { assessment }: ValidPatch): string[] {
  const redone = new Set(assessment.impact_assessment.invalidated_completed_steps);
  const findings = openFindings(run).filter(({ report }) => report.steps?.every(({ step_id }) => redone.has(step_id)));
  const deadEnds = run.head.run_escalations.filter(
    ({ id, reason }) => reason === "DEAD_END" && (patch.origin === "override" || id === patch.escalation_id),
  );
  return [...findings, ...deadEnds].map(({ id }) => id);
}

/** The note on an action, and the sentences of an override whose agent plans for itself. */
function wordsForTheAgent(run: Run, patch: Patch, { subject }: ValidPatch): { step_id: string | null; text: string }[] {
  const sentences = [patch.instruction, ...patch.clarifications.map((clarification) => clarification.answer)];
  const words = patch.origin === "action" ? patch.notes : run.head.open ? sentences.filter(Boolean).join(" ") : null;
  return words?.trim() ? [{ step_id: subject.step_ids[0] ?? patch.step_id, text: words }] : [];
}

function aboutPatch(
  patch_id: string,
  valid: ValidPatch,
): Omit<RunEventShapes["patch.applied"]["data"], "plan_version"> {
  return { patch_id, risk: valid.assessment.risk, digest: valid.assessment.digest, ...valid.subject };
}
