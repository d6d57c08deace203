import { digestOf, sha256 } from "../hash";
import { sameJson } from "../json";
import { graphOf, sortSteps, type Graph } from "../plan/graph";
import type { StepDefinition } from "../plan/step";
import { cycleFaults, stepFaults, structureFaults } from "../plan/validate";
import type { Fault } from "../refusal";
import type { RunEventShapes } from "../run/events";
import { allSteps } from "../run/lookup";
import { callableTools } from "../run/prepare-call";
import { toolNamed, type Run, type Step } from "../run/state";
import { listOf } from "../text";
import { applyOperations, type Outline } from "./apply-operations";
import { impactOf } from "./impact";
import { adaptToOpenRun } from "./open-run";
import type { Operation } from "./operation";
import type { Assessment, Patch, StepChange } from "./patch";
import { riskOf } from "./risk";
import { rewindCost, sideEffectsOf } from "./side-effects";

export interface ValidPatch {
  assessment: Assessment;
  /** What applying it does. */
  application: RunEventShapes["patch.applied"]["content"];
  /** The steps that it names, and their tools before and after. */
  subject: { step_ids: string[]; tools: string[] };
}

export type Verdict = ({ valid: true } & ValidPatch) | { valid: false; faults: Fault[] };

/** The interlocking: every fault of the operations against the run as it is, or else all that they would do. */
export function assessPatch(run: Run, operations: readonly Operation[], origin: Patch["origin"] = "override"): Verdict {
  const steps = allSteps(run);
  const { open } = run.head;
  const located = operations.map((operation, index): [Operation, string] => [operation, `/operations/${index}`]);
  const adapted = open
    ? adaptToOpenRun(run, located, origin === "backtrack" ? "Signalbox" : "A person")
    : { operations: located, effects: [], faults: [] };
  const outline = applyOperations(run, steps, adapted.operations);
  const definitions = [...outline.definitions.values()];
  const graph = graphOf(definitions, (definition) => (open ? [] : unchangedDependencies(run, definition)));
  const { order, cycles } = sortSteps(graph);

  const goal = outline.goal === run.brief.goal ? null : { before: run.brief.goal, after: outline.goal };
  const constraints = sameJson(outline.constraints, run.brief.constraints)
    ? null
    : { before: run.brief.constraints, after: outline.constraints };
  const faults = [...adapted.faults, ...outline.faults, ...faultsOfOutline(run, outline, graph, cycles)];
  if (faults.length === 0 && outline.named.size === 0 && !goal && !constraints && outline.guidance.length === 0) {
    faults.push({ code: "empty_patch", path: "/operations", message: "The patch changes nothing" });
  }
  if (faults.length > 0) return { valid: false, faults };

  const byAgent = origin === "revision" || origin === "backtrack";
  const { changes, edits, removed } = impactOf(run, outline, order, !byAgent);
  const side_effects = sideEffectsOf(run, changes, graph);
  const diff = { steps: changes, goal, constraints, guidance: outline.guidance, side_effects };
  const { risk, reasons } = riskOf(run, diff, adapted.effects, byAgent);
  const who =
    risk === "high" ? "A reviewer who is none of its authors must approve it." : "An operator may approve it.";
  const named = changes.filter((change) => outline.named.has(change.step_id));
  return {
    valid: true,
    assessment: {
      impact_assessment: partition(steps, diff),
      revised_plan: order,
      diff,
      risk,
      requires_human_review: risk === "high",
      review_rationale: `The risk is ${risk}, because ${listOf(reasons, 10)}. ${who}`,
      digest: digestOf([operations, risk, digestOfImpact(run, changes)]),
    },
    application: {
      edits,
      removed,
      vetoed_tools: byAgent ? [] : toolsOf(named.filter(stopsItsTool).map((change) => change.before)),
      goal: goal?.after ?? null,
      constraints: constraints?.after ?? null,
    },
    subject: {
      step_ids: named.map((change) => change.step_id),
      tools: toolsOf(named.flatMap((change) => [change.before, change.after])),
    },
  };
}

/** A step in a branch is left out, since its decision point may be another now. */
function unchangedDependencies(run: Run, definition: StepDefinition): readonly string[] | undefined {
  const step = run.steps.get(definition.id);
  return step?.definition === definition && definition.branch === undefined ? step.dependencies : undefined;
}

function faultsOfOutline(run: Run, outline: Outline, graph: Graph, cycles: string[][]): Fault[] {
  const { open } = run.head;
  const pathOf = (id: string): string => outline.intents.get(id)?.path ?? "/operations";
  // A step that the patch does not define may name a tool that was withdrawn since. That is not this patch's fault.
  const ofSteps = [...outline.named].flatMap((id) => {
    const definition = outline.definitions.get(id);
    if (!definition || definition === run.steps.get(id)?.definition) return [];
    return stepFaults(definition, callableTools(run, definition.tool), `${pathOf(id)}/new_step_definition`, open);
  });
  if (open) return ofSteps;
  const ofLinks = structureFaults([...outline.definitions.values()], graph, pathOf, outline.deleted);
  return [...ofSteps, ...ofLinks, ...cycleFaults(cycles, pathOf)];
}

/** Puts each step of the old plan in exactly one list. */
function partition(steps: readonly Step[], diff: Assessment["diff"]): Assessment["impact_assessment"] {
  const changes = new Map(diff.steps.map((change) => [change.step_id, change]));
  const [invalidated, interrupted, affected, unaffected]: [string[], string[], string[], string[]] = [[], [], [], []];
  for (const { definition, status } of steps) {
    const change = changes.get(definition.id);
    const losesWork = status === "succeeded" && (change?.status_after !== status || change.change === "output_set");
    if (!change) unaffected.push(definition.id);
    else if (losesWork) invalidated.push(definition.id);
    else (change.running ? interrupted : affected).push(definition.id);
  }
  return {
    invalidated_completed_steps: invalidated,
    interrupted_in_progress_steps: interrupted,
    affected_pending_steps: affected,
    unaffected_steps: unaffected,
    estimated_rewind_cost: rewindCost(invalidated, interrupted, diff.side_effects),
  };
}

/** The definitions, states and tools of the steps in the impact. Stored JSON keeps its key order, so none is sorted. */
function digestOfImpact(run: Run, changes: readonly StepChange[]): string {
  const states = changes.map(({ step_id, before }) => {
    const step = run.steps.get(step_id);
    return [step_id, before, step?.status, step?.attempt_ids.length, step?.epoch, step?.live_branch];
  });
  const tools = toolsOf(changes.flatMap((change) => [change.before, change.after])).map((name) => toolNamed(run, name));
  return sha256(JSON.stringify(states) + digestOf(tools));
}

function stopsItsTool({ change, before, after }: StepChange): boolean {
  return change === "removed" || change === "skipped" || before?.tool !== after?.tool;
}

function toolsOf(definitions: readonly StepChange["before"][]): string[] {
  return [...new Set(definitions.map((definition) => definition?.tool))].filter((tool) => tool !== undefined);
}
