import type { RecommendedAction } from "./report";

export interface Mode {
  id: string;
  description: string;
  /** What a sound output would have been. */
  expected: string;
  status: "failure" | "degraded" | "unknown";
  /** The advice for a step that is safe to repeat. */
  recommended_action: RecommendedAction;
}

const ANSWER = "A result with no error in it";

export const BUILT_IN_MODES = [
  {
    id: "expect_mismatch",
    description: "The output does not fit the step's `expect` schema",
    expected: "An output that fits the step's `expect` schema",
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "schema_mismatch",
    description: "The output does not fit the tool's `output_schema`",
    expected: "An output that fits the tool's `output_schema`",
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "undeclared_effect",
    description: "A tool that claims only to read reported a side effect",
    expected: "No side effect",
    status: "failure",
    recommended_action: "escalate",
  },
  {
    id: "error_in_output",
    description: "The output reports an error although the call succeeded",
    expected: ANSWER,
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "command_failed",
    description: "A command ended with a bad exit code, or printed only an error",
    expected: "A command that ran to its end",
    status: "failure",
    recommended_action: "escalate",
  },
  {
    id: "timeout",
    description: "The output says that the work timed out",
    expected: ANSWER,
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "rate_limited",
    description: "The output says that a rate limit or a quota was reached",
    expected: ANSWER,
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "blocked_page",
    description: "A login, captcha or refusal stands in place of the content",
    expected: "The content that was asked for",
    status: "failure",
    recommended_action: "escalate",
  },
  {
    id: "stub",
    description: "A placeholder or a page's frame stands in place of the content",
    expected: "The content that was asked for",
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "not_applied",
    description: "A write came back without the change that was asked for",
    expected: "The record with the change applied",
    status: "failure",
    recommended_action: "escalate",
  },
  {
    id: "empty_file",
    description: "A file was made or fetched with nothing in it",
    expected: "A file with content",
    status: "failure",
    recommended_action: "retry",
  },
  {
    id: "partial_batch",
    description: "Only part of a batch was done",
    expected: "Every item of the batch done",
    status: "degraded",
    recommended_action: "escalate",
  },
  {
    id: "truncated",
    description: "The output is cut off",
    expected: "The whole document",
    status: "degraded",
    recommended_action: "retry",
  },
  {
    id: "empty_result",
    description: "A look-up returned nothing",
    expected: "At least one result",
    status: "degraded",
    recommended_action: "retry",
  },
  {
    id: "hollow_rows",
    description: "There are rows, but they say nothing",
    expected: "Rows with values in them",
    status: "degraded",
    recommended_action: "retry",
  },
] as const satisfies readonly Mode[];

export type BuiltInModeId = (typeof BUILT_IN_MODES)[number]["id"];

/** The `failure_mode` of a step that said itself that it failed, so that its failure was not silent. */
export const REPORTED_FAILURE = "reported_failure";
/** The `failure_mode` of a call whose result is missing from the record. */
export const NOT_RECORDED = "output_not_recorded";
/** The `failure_mode` of a step for which the model gave no valid judgement. */
export const NOT_JUDGED = "not_judged";
/** The check gives these itself. No user's mode, and no model, may take one. */
export const RESERVED_MODES: readonly string[] = [REPORTED_FAILURE, NOT_RECORDED, NOT_JUDGED];
