import { NOT_JUDGED } from "../../core/check/built-in-modes";
import type { StepVerdict } from "../../core/check/report";
import { askModel, type ModelCall } from "../model";
import { inputOf, type Background, type Case } from "./input";
import { checkReply, replySchema, type Judged } from "./reply";

const TRIES = 2;

/** `problem` says why the model's judgement is missing. */
export async function judgeCases(
  { model, onTry, signal }: ModelCall,
  background: Background,
  cases: readonly Case[],
): Promise<Judged | { problem: string }> {
  const answer = await askModel({
    model,
    onTry,
    signal,
    prompt: "output-check",
    schema: replySchema,
    choices: { steps: cases.map(({ step }) => step.id) },
    input: (room) => inputOf(background, cases, room),
    check: (reply) => checkReply(reply, cases),
    tries: TRIES,
    onRetry: "If the output does not let you decide, say unknown.",
  });
  return "value" in answer ? answer.value : answer;
}

/** With no judgement, nothing passes: a failure that the rules found stands, and anything else is unknown. */
export function unjudged(ruleVerdict: StepVerdict, problem: string): StepVerdict {
  if (ruleVerdict.status === "failure") return ruleVerdict;
  return {
    ...ruleVerdict,
    status: "unknown",
    failure_mode: NOT_JUDGED,
    degradation_details: { expected: "A judgement by the model", actual: "None", gap: problem },
    recommended_action: "escalate",
  };
}
