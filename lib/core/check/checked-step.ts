import type { Json, JsonObject } from "../json";
import type { Risk, Tool } from "../plan/tool";

export interface CheckedStep {
  id: string;
  name: string;
  tool: Tool;
  args: Json;
  /** Undefined when none was recorded, which is not the same as an empty one. A tool that returns nothing gives null. */
  output: Json | undefined;
  /** The failure that the step itself reported. */
  error?: string;
  skipped?: boolean;
  effects?: readonly string[];
  expect?: JsonObject;
  success_criteria?: string;
  /** The ids of the steps whose output it used. */
  reads: readonly string[];
}

export interface CheckedRun {
  workflow_id: string;
  goal: string;
  risk_level: Risk;
  steps: readonly CheckedStep[];
}

/** The step's criteria in words and its tool's. Both must hold. */
export function criteriaOf(step: Pick<CheckedStep, "tool" | "success_criteria">): string[] {
  return [step.success_criteria ?? "", step.tool.success_criteria ?? ""].filter((text) => text.trim() !== "");
}
