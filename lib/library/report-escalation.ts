import { z } from "zod";
import { SYSTEM } from "../core/actor";
import { escalateFailure } from "../core/escalation/open";
import { name } from "../core/fields";
import { Decision } from "../core/run/decision";
import { get } from "../core/run/lookup";
import { clip } from "../core/text";
import { writeReportWithModel } from "../procedures/escalation-report";
import { finalFailure } from "./final-failure";
import { commonFields, readInput, toResult } from "./read-input";
import type { EscalationInput, EscalationResult } from "./types";

const inputSchema = z.strictObject({ ...commonFields, step_id: name });

/** Writes the report for a person on a step that gets no further attempt. */
export async function reportEscalation(input: EscalationInput): Promise<EscalationResult> {
  const { run: before, fields, call, tries } = readInput(input, inputSchema);
  const { step_id } = fields;
  const { reason, error } = finalFailure(before, step_id);
  const decision = new Decision(before, SYSTEM, new Date());
  const { run } = decision;
  escalateFailure(decision, step_id, reason, get(run, "steps", step_id).failure_ids);
  const escalation = get(run, "escalations", get(run, "steps", step_id).escalation_id ?? "");

  const { history, ...template } = escalation.report;
  if (history.some((attempt) => attempt.error === null)) {
    const last = `"${clip(error.message, 200)}" (${error.kind})`;
    template.error_summary = `The last of ${history.length} attempts failed with ${last}. The errors before it were not given.`;
  }
  const judgement = call && (await writeReportWithModel({ ...call, run, escalation }));
  return toResult({ ...template, ...judgement, source: judgement ? "model" : "rules", tries });
}
