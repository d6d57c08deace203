import { CornerDownRight, CornerUpLeft } from "lucide-react";
import type { RunView, StepView } from "@/lib/contract/runs";
import type { StepDefinition, StepStatus } from "@/lib/core/plan/step";
import { doubtOn } from "../check/doubt";
import { DEAD_END, STEP_STATUS, VERDICT } from "../ui/looks";
import type { Look } from "../ui/tone";
import { branchMarks, spreadMarks } from "./link-marks";
import { linksInto, type Link } from "./links";

/** A step with what the graph says about it: its state in a run, or its change in a diff. */
export interface GraphStep {
  definition: StepDefinition;
  look: Look;
  /** The words under the title; the look's label and more. */
  caption: string;
  /** `strong` draws the eye, `faint` is out of play, and `struck` is taken out. */
  weight: "strong" | "normal" | "faint" | "struck";
  /** Why it is a dead end. */
  note?: string;
  /** What has happened along the links that lead to it. */
  marks?: Link[];
  /** The steps that it stands for, if it is a fold. */
  folded?: GraphStep[];
}

const WEIGHT: Partial<Record<StepStatus, GraphStep["weight"]>> = {
  failed: "strong",
  held: "strong",
  checking: "strong",
  awaiting_approval: "strong",
  running: "strong",
  dormant: "faint",
  skipped: "struck",
  abandoned: "struck",
};

const AFFECTED: Look = { label: "Affected", tone: "warn", icon: CornerDownRight };
const WENT_BACK: Look = { label: "Went back here", tone: "accent", icon: CornerUpLeft };

export function graphStepsOf(run: RunView): GraphStep[] {
  const marks = linksInto([...spreadMarks(run), ...branchMarks(run)]);
  const applied = run.backtracks.filter(({ status }) => status === "applied");
  const deadEnds = new Map(run.backtracks.map((each) => [each.step_id, each]));
  // An open run's calls keep their state when the agent backs out of them.
  const givenUp = new Set(run.open ? applied.flatMap((each) => each.abandoned_step_ids) : []);
  const targets = new Set(run.open ? applied.map((each) => each.backtrack_target_step_id) : []);

  return run.steps.map((step) => {
    const { look, caption, weight } = byState(step);
    const drawn = { definition: step, look, caption, weight, marks: marks.get(step.id) };
    const as = (look: Look, weight: GraphStep["weight"]): GraphStep => ({
      ...drawn,
      look,
      caption: look.label,
      weight,
    });
    const left = givenUp.has(step.id) || step.status === "abandoned";
    const deadEnd = deadEnds.get(step.id);
    if (deadEnd && (left || deadEnd.status === "deciding" || deadEnd.status === "escalated"))
      return { ...as(DEAD_END, left ? "struck" : "strong"), note: deadEnd.reason };
    if (left) return as(STEP_STATUS.abandoned, "struck");
    const doubt = step.status === "succeeded" && doubtOn(step);
    if (doubt) return as(VERDICT[doubt.status], "strong");
    if (step.status === "succeeded" && drawn.marks?.some(({ kind }) => kind === "spread"))
      return as(AFFECTED, "normal");
    return targets.has(step.id) ? as(WENT_BACK, "normal") : drawn;
  });
}

function byState(step: StepView): Pick<GraphStep, "look" | "caption" | "weight"> {
  const look = STEP_STATUS[step.status];
  const waits = step.status === "pending" && (step.on_hold ? "On hold" : step.attempts > 0 && "Will retry");
  const tries = step.attempts > 1 && step.status !== "succeeded" ? ` ×${step.attempts}` : "";
  return { look, caption: `${waits || look.label}${tries}`, weight: WEIGHT[step.status] ?? "normal" };
}

/** It has failed, is in doubt, or waits for a person. */
export function inTrouble({ weight, look }: GraphStep): boolean {
  return weight === "strong" && (look.tone === "bad" || look.tone === "warn");
}

/** Where to look first: at the trouble, or else at what is going on, or else at what comes next. */
export function stepOfInterest(steps: GraphStep[], open: boolean): GraphStep | undefined {
  return (
    steps.find(inTrouble) ??
    steps.find(({ weight }) => weight === "strong") ??
    steps.find(({ look }) => look === STEP_STATUS.pending) ??
    steps.find(({ look }) => look.tone === "bad") ??
    steps.at(open ? -1 : 0)
  );
}

/** An open run's ids are generated, so its steps go by their tool. */
export function titleOf(step: StepDefinition, open = false): string {
  return step.title ?? (open ? step.tool : undefined) ?? step.id;
}
