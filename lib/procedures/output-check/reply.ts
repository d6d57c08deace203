import { z } from "zod";
import { BUILT_IN_MODES, RESERVED_MODES } from "../../core/check/built-in-modes";
import { advice } from "../../core/check/check-step";
import { isInOutput } from "../../core/check/evidence";
import { degradationSchema, isFinding, recommendedActionSchema, type StepVerdict } from "../../core/check/report";
import type { Fault } from "../../core/refusal";
import { clip } from "../../core/text";
import type { Checked } from "../model/read-reply";
import { choiceOf } from "../model/reply-schema";
import type { Case } from "./input";

const judgementSchema = z.object({
  step_id: choiceOf("steps"),
  evidence: z.array(z.object({ path: z.string(), quote: z.string(), note: z.string() })).default([]),
  status: z.enum(["success", "failure", "degraded", "unknown"]),
  failure_mode: z.string().nullable().default(null),
  degradation_details: degradationSchema.nullable().default(null),
  recoverable: z.boolean(),
  recommended_action: recommendedActionSchema,
});
type Judgement = z.infer<typeof judgementSchema>;

export const replySchema = z.object({ steps: z.array(judgementSchema), summary: z.string() });

export interface Judged {
  /** One for each case, in order. */
  verdicts: StepVerdict[];
  summary: string;
}

const DECLARED_MODES: readonly string[] = ["expect_mismatch", "schema_mismatch", "undeclared_effect"];
const MOST_EVIDENCE = 5;
const LONGEST_TEXT = 1000;

/** Whether the finding follows from what a user declared. The other built-in modes are guesses that a model may undo. */
export function isBinding({ failure_mode }: StepVerdict): boolean {
  if (failure_mode === null) return false;
  return DECLARED_MODES.includes(failure_mode) || !BUILT_IN_MODES.some(({ id }) => id === failure_mode);
}

export function checkReply(reply: z.infer<typeof replySchema>, cases: readonly Case[]): Checked<Judged> {
  const faults: Fault[] = [];
  const verdicts = new Map<string, StepVerdict>();
  for (const [index, judgement] of reply.steps.entries()) {
    const path = `/steps/${index}`;
    const item = cases.find(({ step }) => step.id === judgement.step_id);
    if (!item || verdicts.has(judgement.step_id)) {
      const message = `"${clip(judgement.step_id, 100)}" is not in steps_to_judge, or is judged twice`;
      faults.push({ code: "unknown_step", path, message });
      continue;
    }
    const located = { ...judgement, evidence: judgement.evidence.map((evidence) => locate(evidence, item)) };
    faults.push(...faultsOf(located, item).map((fault) => ({ ...fault, path: path + fault.path })));
    verdicts.set(item.step.id, verdictOf(located, item));
  }
  for (const { step } of cases.filter(({ step }) => !verdicts.has(step.id))) {
    faults.push({ code: "missing_step", path: "/steps", message: `"${step.id}" has no judgement` });
  }
  if (faults.length > 0) return { faults };
  const ordered = cases.flatMap(({ step }) => verdicts.get(step.id) ?? []);
  return { value: { verdicts: ordered, summary: clip(reply.summary.trim(), LONGEST_TEXT) } };
}

/** A true quotation with a wrong pointer is still evidence, of the output as a whole. */
function locate(evidence: Judgement["evidence"][number], { output }: Case): Judgement["evidence"][number] {
  return isInOutput(output, evidence) ? evidence : { ...evidence, path: "" };
}

function faultsOf(judgement: Judgement, { output, ruleVerdict }: Case): Fault[] {
  const { status, evidence, recommended_action } = judgement;
  const faults: Fault[] = [];
  for (const [index, item] of evidence.entries()) {
    if (isInOutput(output, item)) continue;
    const message = `The output does not contain "${clip(item.quote, 200)}". Copy a short stretch of it exactly`;
    faults.push({ code: "quote_not_found", path: `/evidence/${index}/quote`, message });
  }
  if ((status === "failure" || status === "degraded") && evidence.length === 0) {
    faults.push({ code: "no_evidence", path: "/evidence", message: `A ${status} verdict must quote the output` });
  }
  if (status === "failure" && recommended_action === "continue") {
    const message = "Later steps must not continue from an output that has failed";
    faults.push({ code: "continue_after_failure", path: "/recommended_action", message });
  }
  if (isBinding(ruleVerdict) && status !== "failure" && status !== ruleVerdict.status) {
    const message = `The rule finding ${ruleVerdict.failure_mode} is binding, so the status is ${ruleVerdict.status}`;
    faults.push({ code: "binding_finding", path: "/status", message });
  }
  return faults;
}

function verdictOf(judgement: Judgement, { step, ruleVerdict }: Case): StepVerdict {
  const { status, failure_mode, degradation_details: details, recommended_action } = judgement;
  const quoted = judgement.evidence.map(({ path, quote, note }) => ({
    path,
    quote: quote.slice(0, LONGEST_TEXT),
    note: clip(note, LONGEST_TEXT),
  }));
  const judged: StepVerdict = {
    ...ruleVerdict,
    status,
    evidence: quoted.slice(0, MOST_EVIDENCE),
    success_criteria: ruleVerdict.success_criteria === "none" ? "none" : "judged",
    source: "model",
  };
  if (!isFinding(judged)) {
    return { ...judged, failure_mode: null, degradation_details: null, ...advice(step, "continue") };
  }
  const binding = isBinding(ruleVerdict);
  const mayContinue = status === "degraded" && (!binding || ruleVerdict.recommended_action === "continue");
  const action = recommended_action === "continue" && !mayContinue ? "escalate" : recommended_action;
  const isModeId =
    failure_mode !== null && /^[\w.-]{1,100}$/.test(failure_mode) && !RESERVED_MODES.includes(failure_mode);
  const fit = (text: string): string => clip(text, LONGEST_TEXT);
  return {
    ...judged,
    evidence: [...(binding ? ruleVerdict.evidence : []), ...judged.evidence],
    failure_mode: binding ? ruleVerdict.failure_mode : isModeId ? failure_mode : "other",
    degradation_details: details
      ? { expected: fit(details.expected), actual: fit(details.actual), gap: fit(details.gap) }
      : ruleVerdict.degradation_details,
    recoverable: judgement.recoverable,
    recommended_action: advice(step, action).recommended_action,
  };
}
