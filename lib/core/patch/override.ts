import { escalatePatchFailure } from "../escalation/open";
import type { Source } from "../model-try";
import { tooManySteps } from "../plan/validate";
import { invalid, Refusal } from "../refusal";
import type { Decision } from "../run/decision";
import { find, get } from "../run/lookup";
import { listOf } from "../text";
import { closeFailure, undecidedPatch } from "./approval";
import { assessPatch } from "./assess";
import type { PatchDraft } from "./draft";
import type { Operation, OverrideType } from "./operation";
import { openPatch, outgrows, propose, validOrRefused } from "./propose";

export interface Override {
  type: OverrideType;
  step_id?: string;
  instruction?: string;
  notes?: string;
  operations?: Operation[];
}

/** Opens the run's one override. Operations are proposed at once; an instruction waits for `drafter` to draft it. */
export function requestOverride(decision: Decision, override: Override, drafter: Source, maxSteps: number): void {
  const { run } = decision;
  const { operations, ...request } = override;
  decision.refuseIfEnded();
  if (run.head.override_id !== null) {
    const message = `The run already has an open override, ${run.head.override_id}. Refine, approve or reject that one`;
    throw new Refusal("conflict", "override_open", message);
  }
  const { step_id } = request;
  if (step_id !== undefined && !find(run, "steps", step_id)) {
    const fault = { code: "unknown_step", path: "/step_id", message: `"${step_id}" is not a step`, step_id };
    throw invalid("invalid_patch", [fault]);
  }
  const valid = operations && validOrRefused(run, operations, "override", maxSteps);
  const patchId = openPatch(decision, { origin: "override", source: operations ? "person" : drafter, ...request });
  if (valid) propose(decision, patchId, valid, { operations, source: "person" });
}

export interface Drafted {
  patchId: string;
  round: number;
  draft: PatchDraft;
  source: Source;
  maxSteps?: number;
}

/** Takes a draft, unless the patch was withdrawn or refined while it was being written. */
export function acceptDraft(
  decision: Decision,
  { patchId: id, round, draft, source, maxSteps = Infinity }: Drafted,
): void {
  const patch = get(decision.run, "patches", id);
  if (patch.status !== "drafting" || patch.round !== round) return;
  if (draft.kind === "question") {
    decision.conclude({
      type: "patch.questioned",
      data: { patch_id: id, source },
      content: { question: draft.question },
    });
  } else if (draft.kind === "failed") {
    failPatch(decision, id, draft.problem);
  } else {
    const verdict = assessPatch(decision.run, draft.operations);
    if (!verdict.valid) failPatch(decision, id, listOf(verdict.faults.map((fault) => fault.message)));
    else if (outgrows(decision.run, verdict, maxSteps)) failPatch(decision, id, tooManySteps(maxSteps, "").message);
    else propose(decision, id, verdict, { ...draft, source });
  }
}

function failPatch(decision: Decision, id: string, problem: string): void {
  decision.conclude({ type: "patch.failed", data: { patch_id: id }, content: { problem } });
  escalatePatchFailure(decision, get(decision.run, "patches", id));
}

/** Drafts an override again: with an answer or a refinement, or with none, as it was asked. */
export function redraftPatch(decision: Decision, id: string, answer: string | null): void {
  const patch = undecidedPatch(decision, id);
  if (patch.origin !== "override") {
    throw new Refusal(
      "conflict",
      "not_an_override",
      "Only an override can be refined. Reject this patch, and write one",
    );
  }
  closeFailure(decision, patch, "retry");
  decision.emit({ type: "patch.clarified", data: { patch_id: id }, content: { answer } });
}

/** Proposes a stale patch's operations again, against the run as it is now, or drafts a failed patch again. */
export function refreshPatch(decision: Decision, id: string): void {
  const patch = undecidedPatch(decision, id);
  if (patch.status === "failed") return redraftPatch(decision, id, null);
  if (patch.status !== "stale") return;
  const { patch_operations: operations, source, override_summary: summary } = patch;
  propose(decision, id, validOrRefused(decision.run, operations, patch.origin), { operations, source, summary });
}
