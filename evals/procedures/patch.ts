import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { SYSTEM } from "../../lib/core/actor";
import { sameJson, stringifyJson } from "../../lib/core/json";
import { assessPatch } from "../../lib/core/patch/assess";
import { operationsInputSchema } from "../../lib/core/patch/operation";
import type { Patch } from "../../lib/core/patch/patch";
import { openPatch } from "../../lib/core/patch/propose";
import { allSteps, get } from "../../lib/core/run/lookup";
import type { Run } from "../../lib/core/run/state";
import { draftPatchByRules } from "../../lib/core/sentence";
import { readReply } from "../../lib/procedures/model/read-reply";
import { draftPatchWithModel } from "../../lib/procedures/plan-patch";
import type { CaseOf } from "../case";
import { decisionOn } from "../stage";
import type { Models, Procedure, Score } from "./procedure";
import { scorePatch } from "./score-patch";

export const patch: Procedure<CaseOf<"patch">> = {
  rules: (item, run) => scorePatch(item, run, draftPatchByRules(run, overrideOf(item, run))),
  model: async (item, run, call) =>
    scorePatch(item, run, await draftPatchWithModel({ ...call, run, patch: overrideOf(item, run) })),
  baseline,
};

function overrideOf({ type, step_id, instruction, notes, clarifications = [] }: CaseOf<"patch">, run: Run): Patch {
  const decision = decisionOn(run);
  const id = openPatch(decision, { origin: "override", source: "model", type, step_id, instruction, notes });
  const said = clarifications.map((exchange) => ({ ...exchange, by: SYSTEM, at: decision.at }));
  return { ...get(decision.run, "patches", id), clarifications: said };
}

const BASELINE_PROMPT = readFileSync(join(import.meta.dirname, "../prompts/baseline.md"), "utf8");

const documentSchema = z.object({
  question: z.string().nullish(),
  patch_operations: operationsInputSchema.nullish(),
  impact_assessment: z.record(z.string(), z.unknown()).catch({}),
});

/** One plain request for the whole document. It is scored on its operations alone, and a wrong impact is counted apart. */
async function baseline(item: CaseOf<"patch">, run: Run, { model }: Models): Promise<Score> {
  const { goal, risk_level, constraints } = run.brief;
  const steps = allSteps(run).map(({ definition, status, output, error }) => ({
    ...definition,
    status,
    output: output ?? undefined,
    error: error?.message,
  }));
  const { type, step_id, instruction, notes, clarifications } = item;
  const plan = stringifyJson({ tools: run.catalog.present, goal, risk_level, constraints, steps });
  const override = stringifyJson({ type, step_id, instruction, notes, clarifications });
  const content = `${BASELINE_PROMPT}\nPlan: ${plan}\n\nOverride: ${override}`;
  const { reply, failure } = await model.complete({ messages: [{ role: "user", content }] });
  const read = failure ? { faults: [failure] } : readReply(reply ?? "", documentSchema);
  if ("faults" in read) return scorePatch(item, run, { kind: "failed", problem: read.faults[0]?.message ?? "" });

  const { question, patch_operations, impact_assessment: claimed } = read.value;
  const operations = patch_operations ?? [];
  if (question && operations.length === 0) return scorePatch(item, run, { kind: "question", question });
  const score = scorePatch(item, run, { kind: "operations", summary: "", operations });
  const verdict = assessPatch(run, operations);
  const lists = verdict.valid ? Object.entries(verdict.assessment.impact_assessment) : [];
  const isWrong = lists.some(
    ([list, ids]) => Array.isArray(ids) && !sameJson(ids.toSorted(), [claimed[list] ?? []].flat().toSorted()),
  );
  return { ...score, counts: { ...score.counts, "wrong impact": isWrong } };
}
