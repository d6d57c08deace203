import type { RunView } from "@/lib/contract/runs";
import type { StepDefinition, StepStatus } from "@/lib/core/plan/step";
import { STEP_STATUS } from "../ui/looks";
import type { Look } from "../ui/tone";

/** A step with what the graph says about it: its state in a run, or its change in a diff. */
export interface GraphStep {
  definition: StepDefinition;
  look: Look;
  /** The words under the title; the look's label and more. */
  caption: string;
  /** `strong` draws the eye, `faint` is out of play, and `struck` is taken out. */
  weight: "strong" | "normal" | "faint" | "struck";
}

const WEIGHT: Partial<Record<StepStatus, GraphStep["weight"]>> = {
  failed: "strong",
  held: "strong",
  awaiting_approval: "strong",
  running: "strong",
  dormant: "faint",
  skipped: "struck",
  abandoned: "struck",
};

export function graphStepsOf(run: RunView): GraphStep[] {
  return run.steps.map((step) => {
    const look = STEP_STATUS[step.status];
    const waits = step.status === "pending" && (step.on_hold ? "On hold" : step.attempts > 0 && "Will retry");
    const tries = step.attempts > 1 && step.status !== "succeeded" ? ` ×${step.attempts}` : "";
    return {
      definition: step,
      look,
      caption: `${waits || look.label}${tries}`,
      weight: WEIGHT[step.status] ?? "normal",
    };
  });
}

/** An open run's ids are generated, so its steps go by their tool. */
export function titleOf(step: StepDefinition, open = false): string {
  return step.title ?? (open ? step.tool : undefined) ?? step.id;
}
