import { sameJson } from "../../json";
import type { Patch } from "../../patch/patch";
import { DEFAULT_QUEUE, UNROUTED } from "../../policy/routing";
import type { RunEvent, StepEdit } from "../events";
import { get } from "../lookup";
import type { Run, Step } from "../state";
import { barTwins } from "./calls";
import { changeRecovery } from "./dead-ends";
import { changeEscalation } from "./escalations";
import type { Handlers } from "./handlers";
import { addStep, changeStep, FINISHING, reindex, releaseHold, releaseIfAllFinished } from "./steps";

export const patchHandlers: Handlers<"patch." | "model."> = {
  "patch.requested": (run, { data: { patch_id: id, ...request }, content, actor, at }) => {
    run.patches.set(id, {
      id,
      ...request,
      ...content,
      status: "drafting",
      authors: [actor],
      round: 1,
      question: null,
      clarifications: [],
      tries: [],
      problem: null,
      override_summary: null,
      patch_operations: [],
      assessment: null,
      urgency: null,
      ...UNROUTED,
      created_at: at,
      decision: null,
    });
    run.head.open_patch_ids = [...run.head.open_patch_ids, id];
    if (request.origin === "override") Object.assign(run.head, { override_id: id, held: true });
    if (request.escalation_id !== null) changeEscalation(run, request.escalation_id, { patch_id: id });
    if (request.recovery_id !== null) changeRecovery(run, request.recovery_id, () => ({ patch_id: id }));
  },
  "patch.questioned": (run, { data, content }) => {
    changePatch(run, data.patch_id, { status: "needs_clarification", source: data.source, ...content });
  },
  "patch.clarified": (run, { data, content: { answer }, actor, at }) => {
    const { authors, clarifications, question, round } = get(run, "patches", data.patch_id);
    changePatch(run, data.patch_id, { status: "drafting", round: round + 1, question: null, problem: null });
    run.head.held = true;
    if (answer === null) return;
    changePatch(run, data.patch_id, {
      clarifications: [...clarifications, { question, answer, by: actor, at }],
      authors: authors.some((author) => author.id === actor.id) ? authors : [...authors, actor],
    });
  },
  "patch.proposed": (run, { data, content: { summary, operations, assessment } }) => {
    const { patch_id: id, source, urgency = null, queue = DEFAULT_QUEUE, deadline = null } = data;
    const proposal = { override_summary: summary, patch_operations: operations, assessment };
    changePatch(run, id, {
      status: "proposed",
      source,
      problem: null,
      ...proposal,
      urgency,
      queue,
      deadline,
      overdue: false,
    });
    if (run.head.override_id === id) run.head.held = false;
    releaseHold(run, id);
    for (const stepId of impactOf(run, id)) hold(run, stepId, id);
    // A backtrack is approved on its escalation, which must name it as it is after a refresh.
    const { origin, escalation_id } = get(run, "patches", id);
    if (origin === "backtrack" && escalation_id !== null) {
      changeEscalation(run, escalation_id, {
        digest: assessment.digest,
        needs_reviewer: assessment.requires_human_review,
      });
    }
  },
  "patch.overdue": (run, { data: { patch_id, urgency, queue, deadline } }) => {
    changePatch(run, patch_id, { urgency, queue, deadline, overdue: true });
  },
  "patch.failed": (run, { data, content }) => {
    changePatch(run, data.patch_id, { status: "failed", ...content });
  },
  "patch.went_stale": (run, { data, content }) => {
    changePatch(run, data.patch_id, { status: "stale", ...content });
  },
  "patch.approved": (run, { data, content, actor, at }) => {
    changePatch(run, data.patch_id, { decision: { by: actor, at, ...content } });
  },
  "patch.applied": (run, event) => {
    closePatch(run, event.data.patch_id, { status: "applied" });
    applyEdits(run, event);
    const { recovery_id } = get(run, "patches", event.data.patch_id);
    if (recovery_id !== null) changeRecovery(run, recovery_id, () => ({ status: "applied" }));
  },
  "patch.rejected": (run, { data, content, actor, at }) => {
    closePatch(run, data.patch_id, { status: "rejected", decision: { by: actor, at, ...content } });
    const { origin, escalation_id } = get(run, "patches", data.patch_id);
    if (origin === "override" || escalation_id === null) return;
    const allowed_actions = get(run, "escalations", escalation_id).allowed_actions.filter(
      (action) => origin !== "backtrack" || action !== "approve",
    );
    changeEscalation(run, escalation_id, {
      patch_id: null,
      allowed_actions,
      ...(origin === "backtrack" && { needs_reviewer: false }),
    });
  },
  "model.tried": (run, { data: { patch_id, recovery_id }, content: { input, ...modelTry } }) => {
    if (recovery_id) changeRecovery(run, recovery_id, ({ tries }) => ({ tries: [...tries, modelTry] }));
    if (patch_id !== null) changePatch(run, patch_id, { tries: [...get(run, "patches", patch_id).tries, modelTry] });
  },
};

function changePatch(run: Run, id: string, fields: Partial<Patch>): void {
  run.patches.set(id, { ...get(run, "patches", id), ...fields });
}

function closePatch(run: Run, id: string, fields: Partial<Patch>): void {
  changePatch(run, id, fields);
  run.head.open_patch_ids = run.head.open_patch_ids.filter((other) => other !== id);
  if (run.head.override_id === id) Object.assign(run.head, { override_id: null, held: false });
  releaseHold(run, id);
}

/** The steps of the patch's diff that are in the plan now. */
function impactOf(run: Run, patchId: string): string[] {
  const changes = get(run, "patches", patchId).assessment?.diff.steps ?? [];
  return changes.map((change) => change.step_id).filter((id) => run.steps.has(id));
}

function hold(run: Run, stepId: string, holderId: string): void {
  const { holds } = get(run, "steps", stepId);
  if (!holds.includes(holderId)) changeStep(run, stepId, { holds: [...holds, holderId] });
}

function applyEdits(run: Run, { data, content }: RunEvent<"patch.applied">): void {
  for (const id of content.removed) run.steps.delete(id);
  for (const edit of content.edits) {
    const { id } = edit.definition;
    if (!run.steps.has(id)) addStep(run, edit.definition);
    run.steps.set(id, edited(get(run, "steps", id), edit, run.head.seq));
  }
  reindex(run);

  releaseIfAllFinished(run);
  const impact = impactOf(run, data.patch_id);
  if (impact.some((id) => get(run, "steps", id).superseded)) for (const id of impact) hold(run, id, FINISHING);
  const skipped = content.edits.flatMap(({ status, definition }) => (status === "skipped" ? definition.id : []));
  barTwins(run, skipped);

  run.head.plan_version = data.plan_version;
  run.brief = {
    ...run.brief,
    goal: content.goal ?? run.brief.goal,
    constraints: content.constraints ?? run.brief.constraints,
    vetoed_tools: [...new Set([...run.brief.vetoed_tools, ...content.vetoed_tools])],
  };
}

function edited(step: Step, edit: StepEdit, seq: number): Step {
  const { definition, status } = edit;
  const keptBranch = definition.branches?.find((branch) => branch === step.live_branch) ?? definition.branches?.[0];
  const common: Step = {
    ...step,
    definition,
    status,
    by_person: step.by_person || edit.by_person,
    live_branch: edit.live_branch ?? keptBranch ?? null,
    ...(edit.live_branch && step.live_branch && { tried_branches: [...step.tried_branches, step.live_branch] }),
    ...(edit.new_call && { epoch: seq }),
  };
  if (edit.after_attempt) {
    const superseded = { attempt_id: step.attempt_ids.at(-1) ?? "", then: edit.after_attempt };
    return { ...common, superseded, failure_ids: [] };
  }
  if (status === "failed") return common;
  return {
    ...common,
    output:
      edit.output === undefined ? (status === "pending" || status === "skipped" ? null : step.output) : edit.output,
    error: status === "skipped" || status === "abandoned" ? step.error : null,
    vouched: status === "succeeded" && (step.vouched || edit.output !== undefined),
    // An accepted or abandoned output keeps what was held against it.
    verdict:
      status === "pending" || (edit.output !== undefined && !sameJson(edit.output, step.output)) ? null : step.verdict,
    outcome_unknown: step.outcome_unknown && status !== "succeeded",
    failure_ids: [],
    retry_at: null,
    superseded: null,
  };
}
