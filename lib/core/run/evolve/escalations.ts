import { SYSTEM } from "../../actor";
import type { Escalation } from "../../escalation/escalation";
import { DEFAULT_QUEUE } from "../../policy/routing";
import { find, get, need } from "../lookup";
import type { Run } from "../state";
import { forgetFailures } from "./attempts";
import { barTwins } from "./calls";
import { changeRecovery } from "./dead-ends";
import type { Handlers } from "./handlers";
import { changeStep } from "./steps";

export const escalationHandlers: Handlers<"escalation."> = {
  "escalation.opened": (run, { data, content, at }) => {
    const { escalation_id: id, step_id, reason, step_status, patch_id } = data;
    run.escalations.set(id, {
      id,
      step_id,
      reason,
      patch_id,
      urgency: data.urgency,
      allowed_actions: data.allowed_actions,
      digest: data.digest,
      needs_reviewer: data.needs_reviewer,
      gate: null,
      ...content,
      queue: data.queue ?? DEFAULT_QUEUE,
      deadline: data.deadline ?? null,
      overdue: false,
      expired: false,
      snoozed_until: null,
      comments: [],
      status: "open",
      source: "rules",
      answer: null,
      claimed_by: null,
      created_at: at,
      resolution: null,
    });
    run.head.open_escalations++;
    if (step_id !== null && step_status !== null) {
      changeStep(run, step_id, { status: step_status, escalation_id: id, expired: undefined });
      if (step_status !== "awaiting_approval") {
        forgetFailures(run, step_id);
        barTwins(run, [step_id]);
      }
    } else {
      run.head.run_escalations = [...run.head.run_escalations, { id, reason }];
    }
    if (patch_id !== null) run.patches.set(patch_id, { ...get(run, "patches", patch_id), escalation_id: id });
    if (data.recovery_id) changeRecovery(run, data.recovery_id, () => ({ status: "escalated", escalation_id: id }));
  },
  "escalation.claimed": (run, { data, actor }) => {
    changeEscalation(run, data.escalation_id, { status: "claimed", claimed_by: actor });
  },
  "escalation.released": (run, { data }) => {
    changeEscalation(run, data.escalation_id, { status: "open", claimed_by: null });
  },
  "escalation.assigned": (run, { data, content }) => {
    changeEscalation(run, data.escalation_id, { status: "claimed", claimed_by: content.assignee, snoozed_until: null });
  },
  "escalation.routed": (run, { data: { escalation_id, queue, deadline } }) => {
    changeEscalation(run, escalation_id, { queue, deadline, snoozed_until: null });
  },
  "escalation.snoozed": (run, { data }) => {
    changeEscalation(run, data.escalation_id, { snoozed_until: data.until });
  },
  "escalation.commented": (run, { data: { escalation_id: id }, content, actor, at }) => {
    changeEscalation(run, id, { comments: [...get(run, "escalations", id).comments, { by: actor, at, ...content }] });
  },
  "escalation.overdue": (run, { data: { escalation_id: id, action, urgency, queue, deadline } }) => {
    const report = { ...get(run, "escalations", id).report, urgency };
    changeEscalation(run, id, { report, urgency, queue, deadline, overdue: true, snoozed_until: null });
    if (action !== "raise") changeEscalation(run, id, { status: "open", claimed_by: null });
  },
  "escalation.reported": (run, { data: { escalation_id: id, urgency }, content }) => {
    const report = { ...get(run, "escalations", id).report, ...content.judgement, urgency };
    changeEscalation(run, id, { report, urgency, source: "model" });
  },
  "escalation.resolved": (run, { data, content, actor, at }) => {
    const { escalation_id: id, action, patch_id } = data;
    const resolution = { action, by: actor, at, note: content.note, patch_id };
    const expired = actor.id === SYSTEM.id && (action === "reject" || action === "abort");
    changeEscalation(run, id, { status: "resolved", resolution, expired, answer: content.answer ?? null });
    run.head.open_escalations--;
    run.head.run_escalations = run.head.run_escalations.filter((other) => other.id !== id);
    const step = data.step_id === null ? undefined : find(run, "steps", data.step_id);
    if (action === "accept" && step?.escalation_id !== id && patch_id === null) vouchForFindings(run, id);
    if (step?.escalation_id !== id) return;
    const status = step.status === "awaiting_approval" ? "pending" : step.status;
    changeStep(run, step.definition.id, { status, escalation_id: null, ...(expired && { expired: data.reason }) });
  },
};

/** A step that was redone since the check has lost its verdict, and its new output is not what the person saw. */
function vouchForFindings(run: Run, escalationId: string): void {
  const ids = get(run, "escalations", escalationId).report.steps?.map(({ step_id }) => step_id) ?? [];
  need(run, "steps", ids);
  for (const id of ids) {
    const step = find(run, "steps", id);
    if (step?.status === "succeeded" && step.verdict) changeStep(run, id, { vouched: true });
  }
}

export function changeEscalation(run: Run, id: string, fields: Partial<Escalation>): void {
  run.escalations.set(id, { ...get(run, "escalations", id), ...fields });
}
