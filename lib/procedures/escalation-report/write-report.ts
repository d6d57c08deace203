import { z } from "zod";
import { urgencySchema, type Escalation, type Judgement } from "../../core/escalation/escalation";
import type { Advice } from "../../core/escalation/template-report";
import { atLeast } from "../../core/escalation/urgency";
import { words } from "../../core/fields";
import type { Run } from "../../core/run/state";
import { askModel, type ModelCall } from "../model";
import { inventedFacts } from "./invented-facts";
import { viewForReport } from "./view";

const LONGEST_FIELD = 800;
const prose = words.refine((text) => text.length <= LONGEST_FIELD, `Must be at most ${LONGEST_FIELD} characters`);

const replySchema = z.object({
  error_summary: prose,
  state_at_failure: prose,
  blocking_issue: prose,
  recommended_human_action: prose,
  urgency: z.preprocess((urgency) => (typeof urgency === "string" ? urgency.toUpperCase() : urgency), urgencySchema),
});

/** The model's judgement of an escalation, or null if the template is to stay. It reads those steps that `run` has. */
export async function writeReportWithModel({
  run,
  escalation,
  ...call
}: ModelCall & { run: Run; escalation: Escalation }): Promise<Judgement | null> {
  const answer = await askModel<Judgement, Judgement>({
    ...call,
    prompt: "escalation-report",
    schema: replySchema,
    input: (room) => viewForReport(run, escalation, room),
    check: (judgement, shown) => {
      const faults = inventedFacts(judgement, shown, run, escalation);
      return faults.length > 0 ? { faults } : { value: judgement };
    },
    tries: 2,
    onRetry:
      "This is the last try. Write one short sentence in each field. Use a number, a code or a quotation only if you " +
      "can copy it from the record character for character, and otherwise leave it out.",
  });
  if (!("value" in answer)) return null;
  return { ...answer.value, ...fixedAdvice(escalation), urgency: atLeast(answer.value.urgency, escalation.urgency) };
}

/** A model that takes a lost answer for a failure advises a retry, which could pay twice. No check of facts sees that. */
function fixedAdvice({ reason, report: { blocking_issue, recommended_human_action } }: Escalation): Partial<Advice> {
  return reason === "OUTCOME_UNKNOWN" ? { blocking_issue, recommended_human_action } : {};
}
