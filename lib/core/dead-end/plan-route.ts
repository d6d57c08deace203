import { name } from "../fields";
import { mapJson, sameJson, type JsonObject } from "../json";
import { assessPatch, type ValidPatch } from "../patch/assess";
import type { Operation } from "../patch/operation";
import { isReference, readReference } from "../plan/references";
import type { StepDefinition } from "../plan/step";
import type { Fault } from "../refusal";
import { allSteps, get } from "../run/lookup";
import { resolveArgs } from "../run/resolve-args";
import type { Run, Step } from "../run/state";
import { listOf } from "../text";
import type { Decided, Recovery, Route } from "./recovery";
import { stepsOfBranch, targetsAbove, untriedBranches } from "./tree";

export interface PlannedRoute {
  decided: Omit<Decided, "review_rationale">;
  /** Null if the route has no target, and only advises a person. */
  patch: (ValidPatch & { operations: Operation[]; declared: boolean }) | null;
}

interface Change {
  operations: Operation[];
  abandoned: Step[];
  alternativeIds: string[];
  /** The first call of a declared branch, which runs as it was declared. */
  declared?: Pick<StepDefinition, "tool" | "args">;
}

/** The validator of a recovery: every fault of the route, or else the patch that takes it. */
export function planRoute(run: Run, recovery: Recovery, route: Route): PlannedRoute | { faults: Fault[] } {
  const deadEnd = get(run, "steps", recovery.step_id);
  const targets = targetsAbove(run, recovery.step_id);
  const targetId = route.dead_end_detected ? route.backtrack_target_step_id : null;
  const target = targets.find(({ definition }) => definition.id === targetId);
  const decided: PlannedRoute["decided"] = {
    ...route,
    backtrack_target_step_id: targetId,
    backtrack_target_description: target ? (target.definition.title ?? target.definition.tool ?? targetId) : null,
    dead_end_branch_id: target?.live_branch ?? deadEnd.definition.branch ?? null,
    ...(!target && { alternative_branch_id: null, alternative_branch_rationale: null }),
    abandoned_step_ids: [],
    alternative_step_ids: [],
  };
  if (route.dead_end_detected && targetId === null) return { decided, patch: null };

  const faults = route.dead_end_detected ? targetFaults(run, route, target, targets) : [];
  const isDeclared = target?.definition.branches?.includes(route.alternative_branch_id ?? "") === true;
  if (!isDeclared && faults.length === 0) faults.push(...actionFaults(run, route));
  if (faults.length > 0) return { faults };

  const change = changeFor(run, recovery, route, target, isDeclared);
  const lesson = route.lessons_from_dead_end.trim();
  const guide: Operation[] = lesson ? [{ operation: "GUIDE", target_step_id: recovery.step_id, text: lesson }] : [];
  const operations = [...change.operations, ...guide];
  const verdict = assessPatch(run, operations, "backtrack");
  if (!verdict.valid) return { faults: verdict.faults.map((found) => ({ ...found, path: "/next_action" })) };
  if (change.declared) {
    decided.next_action = {
      ...route.next_action,
      tool_name: change.declared.tool ?? null,
      arguments: change.declared.args,
    };
  }
  decided.abandoned_step_ids = change.abandoned.map(({ definition }) => definition.id);
  decided.alternative_step_ids = change.alternativeIds;
  return { decided, patch: { ...verdict, operations, declared: isDeclared } };
}

function fault(code: string, path: string, message: string): Fault[] {
  return [{ code, path, message }];
}

function targetFaults(run: Run, route: Route, target: Step | undefined, targets: Step[]): Fault[] {
  if (!target) {
    const known =
      listOf(
        targets.map(({ definition }) => `"${definition.id}"`),
        20,
      ) || "none";
    const message = `"${route.backtrack_target_step_id}" is no decision point above the dead end. There are: ${known}`;
    return fault("invalid_target", "/backtrack_target_step_id", message);
  }
  const branch = route.alternative_branch_id;
  const path = "/alternative_branch_id";
  if (branch === null || !name.safeParse(branch).success)
    return fault("missing_branch", path, "Name the branch to take");
  const tried = run.head.open
    ? run.brief.backtracks.some((past) => past.status === "applied" && past.alternative_branch_id === branch)
    : target.definition.branches?.includes(branch) && !untriedBranches(target).includes(branch);
  return tried ? fault("branch_already_tried", path, `The branch "${branch}" was already tried`) : [];
}

function actionFaults(run: Run, { next_action: { tool_name, arguments: args } }: Route): Fault[] {
  if (tool_name === null) return fault("missing_action", "/next_action/tool_name", "Name the tool to call next");
  const resolved = (raw: JsonObject): JsonObject =>
    run.head.open ? raw : resolveArgs(raw, (id) => run.steps.get(id)).args;
  const failed = [
    ...run.brief.backtracks.flatMap((past) => past.failed_call ?? []),
    ...allSteps(run).flatMap(({ error, definition }) =>
      error ? [{ tool: definition.tool, args: resolved(definition.args) }] : [],
    ),
  ];
  const wanted = resolved(args);
  if (!failed.some((call) => call.tool === tool_name && sameJson(call.args, wanted))) return [];
  return fault("repeats_failed_call", "/next_action", `${tool_name} already failed with these arguments`);
}

function changeFor(run: Run, recovery: Recovery, route: Route, target: Step | undefined, declared: boolean): Change {
  const deadEnd = get(run, "steps", recovery.step_id);
  const { tool_name, arguments: args, rationale: reason } = route.next_action;
  const branch = route.alternative_branch_id ?? "";
  const call = { id: freeId(run, branch || "next"), tool: tool_name ?? undefined, args, depends_on: [] };

  if (run.head.open) {
    const abandoned = allSteps(run).filter(
      ({ position }) => target && position > target.position && position <= deadEnd.position,
    );
    const back: Operation[] = target
      ? [{ operation: "GUIDE", text: `Go back to where you were after the call "${target.definition.id}".` }]
      : [];
    return {
      operations: [...back, { operation: "INSERT", new_step_definition: call, reason }],
      abandoned,
      alternativeIds: [],
    };
  }
  if (!target) {
    const { title, expect, success_criteria, ...kept } = deadEnd.definition;
    const sameTool = kept.tool === call.tool;
    const new_step_definition = { ...(sameTool ? deadEnd.definition : kept), tool: call.tool, args };
    const operations: Operation[] = [{ operation: "MODIFY", target_step_id: kept.id, new_step_definition, reason }];
    return { operations, abandoned: [], alternativeIds: [kept.id] };
  }

  const target_step_id = target.definition.id;
  const abandoned = stepsOfBranch(run, target.live_branch ?? "").filter(({ status }) => status !== "dormant");
  const switching: Operation = {
    operation: "SWITCH_BRANCH",
    target_step_id,
    branch,
    reason: route.alternative_branch_rationale ?? reason,
  };
  if (declared) {
    const steps = stepsOfBranch(run, branch).map(({ definition }) => definition);
    const first = steps.find((step) => step.tool !== undefined) ?? { args: {} };
    return { operations: [switching], abandoned, alternativeIds: steps.map(({ id }) => id), declared: first };
  }
  const branches = [...(target.definition.branches ?? []), branch];
  const operations: Operation[] = [
    { operation: "MODIFY", target_step_id, new_step_definition: { ...target.definition, branches } },
    { operation: "INSERT", new_step_definition: { ...call, branch }, reason },
    ...rejoin(run, target, call.id),
    switching,
  ];
  return { operations, abandoned, alternativeIds: [call.id] };
}

/** What waited for the decision point's branches, or read from them, does the same with the new one. */
function rejoin(run: Run, point: Step, newId: string): Operation[] {
  const members = (point.definition.branches ?? []).flatMap((branch) => stepsOfBranch(run, branch));
  const inside = new Set(members.map(({ definition }) => definition.id));
  const joins = new Set(members.flatMap((member) => member.dependants.filter((id) => !inside.has(id))));
  return [...joins].map((id) => {
    const { definition } = get(run, "steps", id);
    const args = mapJson(definition.args, (value) => {
      if (!isReference(value)) return undefined;
      const { from } = readReference(value);
      return from.some((source) => inside.has(source)) ? { ...value, $from: [...from, newId] } : value;
    }) as JsonObject;
    const new_step_definition = { ...definition, args, depends_on: [...definition.depends_on, newId] };
    return {
      operation: "MODIFY",
      target_step_id: id,
      new_step_definition,
      rollback: true,
      reason: "Follows the new branch",
    };
  });
}

function freeId(run: Run, wanted: string): string {
  let id = wanted;
  for (let suffix = 2; run.steps.has(id); suffix++) id = `${wanted}_${suffix}`;
  return id;
}
