import { mayReview } from "../actor";
import { stringifyJson, type Json } from "../json";
import type { Operation } from "../patch/operation";
import { proposeAction } from "../patch/action";
import { approvePatch, rejectPatch } from "../patch/approval";
import { redraftPatch } from "../patch/override";
import { closure } from "../plan/graph";
import { mismatches } from "../plan/json-schema";
import { riskOfEffect } from "../plan/tool";
import { objectionTo, requirementOf } from "../policy/approval-gate";
import { invalid, Refusal } from "../refusal";
import type { Decision } from "../run/decision";
import { abortRun } from "../run/lifecycle";
import { find, get, needPlan } from "../run/lookup";
import { isFinished, type Run, type Step } from "../run/state";
import { availableEscalation, unresolved } from "./claim";
import { closeEscalation, withdrawAction } from "./close";
import type { Action, Escalation } from "./escalation";

export interface Choice {
  action: Action;
  digest: string | null;
  note: string | null;
  output?: Json;
  answer?: Json;
}

export function resolveEscalation(decision: Decision, id: string, choice: Choice): void {
  const escalation = checkChoice(decision, id, choice);
  const { action, note } = choice;
  const close = (answer?: Json): void =>
    closeEscalation(decision, escalation, { action, by: decision.actor, note, answer });
  const guide = (text: string): void =>
    decision.emit({ type: "run.guided", data: { step_id: escalation.step_id }, content: { text } });
  const step = escalation.step_id === null ? undefined : find(decision.run, "steps", escalation.step_id);

  if (action === "abort") {
    close();
    abortRun(decision, note);
  } else if (action === "approve" && escalation.reason === "DEAD_END" && escalation.patch_id !== null) {
    approvePatch(decision, escalation.patch_id, { digest: escalation.digest, note });
  } else if (action === "approve") {
    approveStep(decision, escalation);
    close();
    if (note?.trim()) guide(note);
  } else if (action === "answer") {
    const answer = checkedAnswer(escalation, choice.answer);
    close(answer);
    if (escalation.reason === "DEAD_END") guide(typeof answer === "string" ? answer : stringifyJson(answer));
  } else if (escalation.reason === "PATCH_FAILED" && escalation.patch_id !== null) {
    close();
    if (action === "retry") redraftPatch(decision, escalation.patch_id, null);
    else rejectPatch(decision, escalation.patch_id, note);
  } else if (step?.escalation_id === id) {
    const operations = operationsFor(decision.run, step, choice);
    withdrawAction(decision, id, "Another action replaced it.");
    proposeAction(decision, { escalation, action, operations, note });
  } else {
    close();
  }
}

function checkChoice(decision: Decision, id: string, { action, digest }: Choice): Escalation {
  const { needs_reviewer, claimed_by } = unresolved(decision, id);
  // An operator's claim does not bar the reviewer whom the item needs.
  const outranksClaim = needs_reviewer && mayReview(decision.actor) && claimed_by !== null && !mayReview(claimed_by);
  const escalation = outranksClaim ? get(decision.run, "escalations", id) : availableEscalation(decision, id);
  if (!escalation.allowed_actions.includes(action)) {
    const message = `"${action}" does not fit ${escalation.reason}. These do: ${escalation.allowed_actions.join(", ")}`;
    throw invalid("action_not_allowed", [{ code: "action_not_allowed", path: "/action", message }]);
  }
  if (action === "approve" && needs_reviewer && !mayReview(decision.actor)) {
    throw new Refusal("forbidden", "reviewer_required", "Only a reviewer may approve this");
  }
  if (action === "approve" && digest === null)
    throw missing("digest", "An approval names the digest of what it approves");
  if (digest !== null && digest !== escalation.digest) {
    throw new Refusal("conflict", "stale_digest", "The digest is not this escalation's. Read it again before deciding");
  }
  return escalation;
}

function approveStep(decision: Decision, { id, step_id, call, digest }: Escalation): void {
  if (step_id === null || call === null) return;
  // The policy of now decides who may approve, whatever it was when the call was held.
  const { policy } = decision.circumstances;
  const objection = objectionTo(decision.actor, requirementOf(policy.approval_rules, decision.run.brief, call));
  if (objection) throw objection;
  const risk = riskOfEffect(call.effect);
  const data = { step_id, tool: call.tool, escalation_id: id, digest, risk, policy_version: policy.version };
  decision.emit({ type: "step.approved", data });
}

function checkedAnswer({ answer_schema }: Escalation, answer: Json | undefined): Json {
  if (answer === undefined) throw missing("answer", "Give the answer");
  const faults = (answer_schema ? mismatches(answer_schema, answer) : []).map(({ at, message }) => ({
    code: "invalid_answer",
    path: `/answer${at}`,
    message: `answer${at} ${message}`,
  }));
  if (faults.length > 0) throw invalid("invalid_answer", faults);
  return answer;
}

function operationsFor(run: Run, step: Step, { action, output }: Choice): Operation[] {
  const target_step_id = step.definition.id;
  if (action === "retry") return [{ operation: "RETRY", target_step_id }];
  if (action === "accept") return [{ operation: "ACCEPT", target_step_id }];
  if (action === "skip") return [{ operation: "SKIP", target_step_id }];
  if (action === "provide_output") {
    if (output === undefined) throw missing("output", "Give the output that later steps should read");
    return [{ operation: "SET_OUTPUT", target_step_id, output }];
  }
  needPlan(run);
  return [...closure([target_step_id], (id) => get(run, "steps", id).dependants)]
    .filter((id) => !isFinished(get(run, "steps", id).status))
    .map((id) => ({ operation: "SKIP", target_step_id: id }));
}

function missing(field: string, message: string): Refusal {
  return invalid("missing_field", [{ code: "missing_field", path: `/${field}`, message }]);
}
