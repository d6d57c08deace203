import { stringifyJson } from "../../lib/core/json";
import { assessPatch } from "../../lib/core/patch/assess";
import type { PatchDraft } from "../../lib/core/patch/draft";
import type { Operation } from "../../lib/core/patch/operation";
import { apply, openPatch } from "../../lib/core/patch/propose";
import type { Run } from "../../lib/core/run/state";
import { listOf } from "../../lib/core/text";
import type { CaseOf, Edit } from "../case";
import { decisionOn } from "../stage";
import { comparePlans } from "./compare-plans";
import { operationsOf } from "./expected-patch";
import { holdsWord, type Score } from "./procedure";

const NEEDLESS = "needless steps";
/** Drafts that the validator refuses. Only the baseline may have any. */
export const INVALID = "invalid";

/** Scores the plan that a draft leads to. */
export function scorePatch({ expect }: CaseOf<"patch">, run: Run, draft: PatchDraft): Score {
  const score = (outcome: Score["outcome"], detail: string, needless = 0, invalid = false): Score => ({
    outcome,
    detail,
    counts: { [NEEDLESS]: needless, [INVALID]: invalid },
  });
  if (draft.kind === "failed") return score("refused", draft.problem);
  if (draft.kind === "question") return score(expect === "question" ? "right" : "asked", draft.question);
  const written = stringifyJson(draft.operations);
  const got = patched(run, draft.operations);
  if (typeof got === "string") return score("refused", `${got}: ${written}`, 0, true);
  if (expect === "question") {
    return score("wrong", `It should ask: ${written}`, comparePlans(run, run, got).steps.length);
  }
  if ("rejected" in expect) {
    const repeated = missesOf({ operations: expect.rejected }, run, got).problems.length === 0;
    return repeated ? score("wrong", `A person rejected this: ${written}`) : score("right", written);
  }
  const { problems, needless } = expect
    .map((edit) => missesOf(edit, run, got))
    .reduce((nearest, misses) => (misses.problems.length < nearest.problems.length ? misses : nearest));
  return problems.length === 0 ? score("right", written) : score("wrong", `${listOf(problems)}: ${written}`, needless);
}

/** The run after the operations, or why the validator refuses them. */
function patched(run: Run, operations: readonly Operation[]): Run | string {
  const verdict = assessPatch(run, operations);
  if (!verdict.valid) return listOf(verdict.faults.map(({ message }) => message));
  const decision = decisionOn(run);
  apply(decision, openPatch(decision, { origin: "override", source: "person" }), verdict);
  return decision.run;
}

function missesOf(edit: Edit, run: Run, got: Run): { problems: string[]; needless: number } {
  const wanted = patched(run, operationsOf(edit, run));
  if (typeof wanted === "string") throw new Error(`Its expected edit is invalid: ${wanted}`);
  const { steps, needless } = comparePlans(run, wanted, got);
  const [should, does] = [wordsAfter(run, wanted), wordsAfter(run, got)];
  const says = (part: "goal" | "constraint" | "guidance"): boolean =>
    (should[part] === "") === (does[part] === "") && (edit[part] ?? []).every((word) => holdsWord(does[part], word));
  const problems = [
    ...steps.map((id) => `step ${id} differs`),
    !says("goal") && "the goal differs",
    (!says("constraint") || should.kept !== does.kept) && "the constraints differ",
    should.guidance !== "" && !says("guidance") && "the guidance differs",
  ];
  return { problems: problems.filter((problem) => problem !== false), needless: needless.length };
}

/** The text that a patch has added, and the constraints that it has kept. */
function wordsAfter(
  { brief: before }: Run,
  { brief }: Run,
): Record<"goal" | "constraint" | "guidance" | "kept", string> {
  return {
    goal: brief.goal === before.goal ? "" : brief.goal,
    constraint: brief.constraints.filter((text) => !before.constraints.includes(text)).join("\n"),
    kept: before.constraints.filter((text) => brief.constraints.includes(text)).join("\n"),
    guidance: brief.guidance
      .slice(before.guidance.length)
      .map(({ text }) => text)
      .join("\n"),
  };
}
