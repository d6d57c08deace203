import { acceptRoute, reportDeadEnd } from "../dead-end/recover";
import { acceptReport } from "../escalation/accept-report";
import { claimEscalation, releaseEscalation } from "../escalation/claim";
import { assignEscalation, commentOnEscalation, snoozeEscalation } from "../escalation/hand-over";
import { askQuestion, noticeSilence } from "../escalation/open";
import { resolveEscalation } from "../escalation/resolve";
import { recordCheck } from "../gate/check-afterwards";
import { acceptVerdict } from "../gate/gate";
import { importRun } from "../gate/import-run";
import { approvePatch, rejectPatch } from "../patch/approval";
import { acceptDraft, redraftPatch, refreshPatch, requestOverride } from "../patch/override";
import { revisePlan } from "../patch/revision";
import { passEscalationDeadline, passPatchDeadline } from "../policy/pass-deadline";
import { ruleTools } from "../policy/rule-tools";
import { changeTools } from "./change-tools";
import type { Command } from "./commands";
import { Decision } from "./decision";
import { eraseRun, refuseIfErased, setLegalHold } from "./erasure";
import type { RunEvent } from "./events";
import { handOut } from "./hand-out";
import { abortRun, createRun, finishRun, setPaused } from "./lifecycle";
import { makeCall } from "./open-calls";
import { lapseLease, recordResult } from "./record-result";
import { releaseIfCovered } from "./screen-step";
import { settle } from "./settle";
import type { Run } from "./state";

/**
 * The events that a command causes; none if it changes nothing. Throws a `Refusal` if it is turned down, and
 * `NotLoaded` if it needs more of the run than it was given.
 */
export function decide(run: Run, command: Command, now: Date): RunEvent[] {
  // Nothing is added to an erased run. Its agent may still learn that it has ended, and late jobs come to nothing.
  if (run.brief.erased && (command.type === "hand_out" || command.actor.type === "system")) return [];
  refuseIfErased(run);
  const decision = new Decision(run, command.actor, now, command.circumstances);
  ruleTools(decision, command.type === "call" ? command.request.tool : undefined);
  carryOut(decision, command);
  if (command.type === "create" || command.type === "change_tools") ruleTools(decision);
  settle(decision);
  if (command.type === "report" && command.max !== undefined) handOut(decision, command.max);
  return decision.events;
}

function carryOut(decision: Decision, command: Command): void {
  switch (command.type) {
    case "create":
      return createRun(decision, command.plan);
    case "hand_out":
      return handOut(decision, command.max);
    case "report":
      return recordResult(decision, command.attemptId, command.result);
    case "call":
      return makeCall(decision, command.request, command.maxSteps, command.start);
    case "revise":
      return revisePlan(decision, command.operations, command.maxSteps);
    case "add_context": {
      const { messages } = command;
      return decision.emit({ type: "run.context_added", data: { count: messages.length }, content: { messages } });
    }
    case "change_tools":
      return changeTools(decision, command.tools);
    case "ask":
      return askQuestion(decision, command.question, command.answerSchema);
    case "finish":
      return finishRun(decision, command.output);
    case "pause":
    case "resume":
      return setPaused(decision, command.type === "pause", command.note);
    case "abort":
      return abortRun(decision, command.note);
    case "place_hold":
    case "lift_hold":
      return setLegalHold(decision, command.type === "place_hold", command.note);
    case "erase":
      return eraseRun(decision, command.cause, command.blobs);
    case "reveal":
      return decision.emit({ type: "secret.revealed", data: { ...command.item, count: command.count } });
    case "claim":
      return claimEscalation(decision, command.escalationId);
    case "release":
      return releaseEscalation(decision, command.escalationId);
    case "release_if_covered":
      return releaseIfCovered(decision, command.escalationId);
    case "assign":
      return assignEscalation(decision, command.escalationId, command.assignment);
    case "snooze":
      return snoozeEscalation(decision, command.escalationId, command.until);
    case "comment":
      return commentOnEscalation(decision, command.escalationId, command.text);
    case "pass_escalation_deadline":
      return passEscalationDeadline(decision, command.id);
    case "pass_patch_deadline":
      return passPatchDeadline(decision, command.id);
    case "resolve":
      return resolveEscalation(decision, command.escalationId, command.choice);
    case "override":
      return requestOverride(decision, command.override, command.drafter, command.maxSteps);
    case "clarify":
      return redraftPatch(decision, command.patchId, command.answer);
    case "refresh":
      return refreshPatch(decision, command.patchId);
    case "approve":
      return approvePatch(decision, command.patchId, command.approval);
    case "reject":
      return rejectPatch(decision, command.patchId, command.note);
    case "lapse_lease":
      return lapseLease(decision, command.attemptId);
    case "notice_silence":
      return noticeSilence(decision, command.cutoff);
    case "record_try":
      return recordTry(decision, command);
    case "dead_end":
      return reportDeadEnd(decision, command.stepId, command.reason);
    case "accept_route":
      return acceptRoute(decision, command.recoveryId, command.draft, command.source);
    case "accept_verdict":
      return acceptVerdict(decision, command.attemptId, command.verdict);
    case "import":
      return importRun(decision, command.trace, command.externalId);
    case "record_check":
      return recordCheck(decision, command.report);
    case "accept_draft":
      return acceptDraft(decision, command);
    case "accept_report":
      return acceptReport(decision, command.escalationId, command.judgement);
  }
}

function recordTry(decision: Decision, command: Extract<Command, { type: "record_try" }>): void {
  const { modelTry, patchId: patch_id = null, escalationId: escalation_id = null } = command;
  const { prompt: procedure, prompt_hash, number, errors, input_tokens, output_tokens, duration_ms } = modelTry;
  const about = { patch_id, escalation_id, recovery_id: command.recoveryId, step_id: command.stepId };
  const cost = { prompt_tokens: input_tokens, completion_tokens: output_tokens, duration_ms };
  const data = { ...about, ...cost, procedure, prompt_hash, number, valid: errors.length === 0 };
  decision.emit({ type: "model.tried", data, content: modelTry });
}
