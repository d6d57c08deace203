import { z } from "zod";
import { SYSTEM } from "../core/actor";
import { name, words } from "../core/fields";
import { assessPatch } from "../core/patch/assess";
import type { PatchDraft } from "../core/patch/draft";
import { operationsInputSchema, overrideTypeSchema } from "../core/patch/operation";
import { redraftPatch } from "../core/patch/override";
import { apply, openPatch, propose } from "../core/patch/propose";
import { summarise } from "../core/patch/summary";
import { Decision } from "../core/run/decision";
import { get } from "../core/run/lookup";
import { draftPatchByRules } from "../core/sentence";
import { draftPatchWithModel } from "../procedures/plan-patch";
import { patchDocument, planDocument } from "./documents";
import { commonFields, readInput, toResult } from "./read-input";
import type { PatchInput, PatchResult } from "./types";

const inputSchema = z
  .strictObject({
    ...commonFields,
    instruction: words.optional(),
    operations: operationsInputSchema.optional(),
    type: overrideTypeSchema.default("REDIRECTION"),
    step_id: name.optional(),
    notes: z.string().optional(),
    clarifications: z.array(z.object({ question: words, answer: words })).default(() => []),
  })
  .refine(({ instruction, operations }) => instruction ?? operations, {
    path: ["instruction"],
    message: "Give an instruction, or operations",
  });

/** Turns a person's sentence, or operations, into a validated patch with its impact, and the plan that it leads to. */
export async function patchPlan(input: PatchInput): Promise<PatchResult> {
  const { run: before, fields, call, tries, ...given } = readInput(input, inputSchema);
  const { operations, type, step_id, instruction, notes, clarifications } = fields;
  const source = operations ? "person" : call ? "model" : "rules";
  const result = (outcome: object): PatchResult => toResult({ ...outcome, source, tries });

  const decision = new Decision(before, SYSTEM, new Date());
  const { run } = decision;
  const patch_id = openPatch(decision, { origin: "override", source, type, step_id, instruction, notes });
  for (const { question, answer } of clarifications) {
    decision.conclude({ type: "patch.questioned", data: { patch_id, source }, content: { question } });
    redraftPatch(decision, patch_id, answer);
  }
  const patch = get(run, "patches", patch_id);
  let draft: PatchDraft;
  if (operations) draft = { kind: "operations", operations, summary: summarise(operations, before) };
  else draft = call ? await draftPatchWithModel({ ...call, run, patch }) : draftPatchByRules(run, patch);

  if (draft.kind === "question") return result({ status: "needs_clarification", question: draft.question });
  if (draft.kind === "failed") {
    return result({ status: "failed", faults: [{ code: "no_valid_draft", path: "", message: draft.problem }] });
  }
  const verdict = assessPatch(run, draft.operations);
  if (!verdict.valid) return result({ status: "failed", faults: verdict.faults });
  propose(decision, patch_id, verdict, { ...draft, source });
  apply(decision, patch_id, verdict);
  return result({ status: "proposed", ...patchDocument(run, patch_id), plan: planDocument(run, given) });
}
