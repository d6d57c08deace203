import { atPointer, isJsonObject, type Json, type JsonObject } from "../json";
import { mismatches } from "../plan/json-schema";
import type { Risk } from "../plan/tool";
import { clip, listOf } from "../text";
import { matchOf } from "./added-modes";
import { BUILT_IN_MODES, NOT_RECORDED, REPORTED_FAILURE, type BuiltInModeId, type Mode } from "./built-in-modes";
import { criteriaOf, type CheckedStep } from "./checked-step";
import { evidenceAt } from "./evidence";
import { describesPlace, pinsValue } from "./expect-coverage";
import { isEnabled, type CheckSettings } from "./failure-mode";
import type { Finding } from "./rules/finding";
import { findKnownModes } from "./rules/known-modes";
import { isFinding, type Evidence, type RecommendedAction, type StepVerdict } from "./report";

const MOST_EVIDENCE = 5;
const ABOUT_EMPTINESS: readonly BuiltInModeId[] = ["empty_result", "empty_file", "hollow_rows"];
const GRAVEST_FIRST: readonly Mode["status"][] = ["failure", "unknown", "degraded"];

type Match = Omit<Finding, "mode"> & { mode: Mode };

/** Judges one step by the rules alone. `downstream_impact` is left empty: that takes the whole run. */
export function checkStep(step: CheckedStep, settings: CheckSettings): StepVerdict {
  const sound: StepVerdict = {
    step_id: step.id,
    step_name: step.name,
    status: "success",
    evidence: [],
    failure_mode: null,
    degradation_details: null,
    downstream_impact: [],
    recoverable: true,
    recommended_action: "continue",
    success_criteria: criteriaOf(step).length === 0 ? "none" : "not_judged",
    source: "rules",
  };
  if (step.skipped) return { ...sound, status: "skipped" };
  if (step.error !== undefined) return { ...sound, ...reportedFailure(step, step.error) };
  const { output } = step;
  if (output === undefined) return { ...sound, ...UNRECORDED };

  const [first, ...others] = matchesOf(step, output, settings);
  if (!first) return sound;
  const evidenceOf = ({ path, quotes, note }: Match): Evidence => evidenceAt(output, path, quotes, clip(note, 500));
  const main = evidenceOf(first);
  return {
    ...sound,
    status: first.mode.status,
    evidence: [main, ...others.slice(0, MOST_EVIDENCE - 1).map(evidenceOf)],
    failure_mode: first.mode.id,
    degradation_details: { expected: first.mode.expected, actual: main.quote || "Nothing", gap: main.note },
    ...advice(step, first.mode.recommended_action),
  };
}

/** Whether a person must look before later steps use the output. */
export function needsReview(verdict: StepVerdict, step: Pick<CheckedStep, "tool">, riskLevel: Risk): boolean {
  // A failure that the step reported was not silent: the retry rules and the agent have already dealt with it.
  if (!isFinding(verdict) || verdict.failure_mode === REPORTED_FAILURE) return false;
  const usable = verdict.status === "degraded" && verdict.recommended_action === "continue";
  return !usable || step.tool.effect !== "read" || riskLevel === "high";
}

/** The advice as it applies to this step: one that is not idempotent is never told to run again. */
export function advice(
  { tool }: Pick<CheckedStep, "tool">,
  action: RecommendedAction,
): Pick<StepVerdict, "recoverable" | "recommended_action"> {
  const recommended_action = action === "retry" && !tool.idempotent ? "escalate" : action;
  const recoverable = action === "continue" || tool.idempotent || tool.compensate_with !== undefined;
  return { recoverable, recommended_action };
}

const UNRECORDED: Partial<StepVerdict> = {
  status: "unknown",
  failure_mode: NOT_RECORDED,
  degradation_details: { expected: "A result", actual: "Nothing", gap: "No result was recorded for this call" },
  recoverable: false,
  recommended_action: "escalate",
};

function reportedFailure(step: CheckedStep, error: string): Partial<StepVerdict> {
  const gap = "The step reported that it failed";
  return {
    status: "failure",
    evidence: step.output === undefined ? [] : [evidenceAt(step.output, "", [error], gap)],
    failure_mode: REPORTED_FAILURE,
    degradation_details: { expected: "A result", actual: clip(error, 500), gap },
    ...advice(step, "retry"),
  };
}

/** Everything that stands against the output, the gravest first. */
function matchesOf(step: CheckedStep, output: Json, settings: CheckSettings): Match[] {
  const { expect, tool } = step;
  const broken = expect ? misfits("expect_mismatch", expect, output) : [];
  const standing = [
    ...(tool.output_schema ? misfits("schema_mismatch", tool.output_schema, output) : []),
    ...undeclaredEffects(step),
    ...findKnownModes(step, output),
  ].filter((finding) => !expect || broken.length > 0 || !isExcused(finding, expect, output));
  const enabled = [...addedMatches(step, output, settings), ...standing.flatMap(withMode)]
    .filter(({ mode }) => isEnabled(settings, mode.id, tool.name))
    .sort((a, b) => GRAVEST_FIRST.indexOf(a.mode.status) - GRAVEST_FIRST.indexOf(b.mode.status));
  return [...broken.flatMap(withMode), ...enabled];
}

function withMode(finding: Finding): Match[] {
  return BUILT_IN_MODES.filter(({ id }) => id === finding.mode).map((mode) => ({ ...finding, mode }));
}

function misfits(mode: BuiltInModeId, schema: JsonObject, output: Json): Finding[] {
  return mismatches(schema, output)
    .slice(0, 100)
    .map(({ at, message }) => ({ mode, path: at, quotes: [], note: `${at || "The output"} ${message}` }));
}

function undeclaredEffects({ tool, effects = [] }: CheckedStep): Finding[] {
  if (tool.effect !== "read" || effects.length === 0) return [];
  const note = `${tool.name} is declared to only read, but reported: ${listOf(effects)}`;
  return [{ mode: "undeclared_effect", path: "", quotes: [], note }];
}

function addedMatches({ tool, expect }: CheckedStep, output: Json, settings: CheckSettings): Match[] {
  return settings.added.flatMap((mode) => {
    const path = mode.match.path ?? "";
    if (mode.tools?.includes(tool.name) === false || (expect && pinsValue(expect, path))) return [];
    const quote = matchOf(mode, output);
    if (quote === undefined) return [];
    const expected = `An output that does not match the failure mode ${mode.id}`;
    return [{ mode: { ...mode, expected }, path, quotes: [quote], note: mode.description }];
  });
}

/** Whether an `expect` that the output fits has already had its say on this finding. */
function isExcused({ mode, path }: Finding, expect: JsonObject, output: Json): boolean {
  if (mode === "undeclared_effect") return false;
  // A schema's complaint about an object concerns its members, which `{type: "object"}` says nothing of.
  const aboutShape =
    mode === "schema_mismatch" ? !isJsonObject(atPointer(output, path)) : ABOUT_EMPTINESS.includes(mode);
  return aboutShape ? describesPlace(expect, path) : pinsValue(expect, path);
}
