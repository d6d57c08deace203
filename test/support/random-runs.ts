import fc from "fast-check";
import { SYSTEM } from "../../lib/core/actor";
import { checkRun } from "../../lib/core/check/check-run";
import { targetsAbove } from "../../lib/core/dead-end/tree";
import { checkedRun } from "../../lib/core/gate/checked-run";
import { operationsInputSchema } from "../../lib/core/patch/operation";
import { isOpenPatch } from "../../lib/core/patch/patch";
import { planSchema } from "../../lib/core/plan/plan";
import { DEFAULT_POLICY as policy } from "../../lib/core/policy";
import type { Command } from "../../lib/core/run/commands";
import type { Run } from "../../lib/core/run/state";
import { agent, operator, reviewer, TOOLS } from "./run-kit";

/** Choices are drawn from a list of numbers, so that fast-check can shrink a history that depends on the state. */
export class Dice {
  private at = 0;
  constructor(private readonly rolls: number[]) {}

  below = (limit: number) => (this.rolls[this.at++ % this.rolls.length] ?? 0) % limit;
  chance = (percent: number) => this.below(100) >= 100 - percent;
  pick = <T>(items: readonly T[]): T | undefined => (items.length > 0 ? items[this.below(items.length)] : undefined);
  some = <T>(items: readonly T[], percent: number) => items.filter(() => this.chance(percent));
}

const rolls = (length: number) => fc.array(fc.noBias(fc.nat(9999)), { minLength: length, maxLength: length });
export const histories = (moves: number) =>
  fc.record({ plan: rolls(200), moves: fc.array(rolls(40), { maxLength: moves, size: "max" }) });

function randomStep(dice: Dice, id: string, earlier: string[]) {
  const source = dice.chance(40) ? dice.pick(earlier) : undefined;
  return {
    id,
    tool: dice.pick(["look", "look", "save", "upsert", "pay"]),
    args: source ? { value: { $from: source, path: "/value" } } : { value: dice.below(3) },
    depends_on: dice.some(earlier, 25),
    max_attempts: 1 + dice.below(2),
    backoff_ms: 0,
    ...(dice.chance(10) && { success_criteria: "It is right" }),
    ...(dice.chance(15) && { requires_approval: true }),
  };
}

export function randomPlan(dice: Dice, { open = dice.chance(20), forks = 15 } = {}) {
  const steps: object[] = [];
  const ids: string[] = [];
  const branches: string[] = [];
  for (let left = open ? 0 : 2 + dice.below(9); left > 0; left--) {
    const id = `s${ids.length}`;
    const branch = dice.chance(60) ? dice.pick(branches) : undefined;
    if (dice.chance(forks)) {
      steps.push({ id, branch, branches: [`${id}a`, `${id}b`], depends_on: dice.some(ids, 25) });
      branches.push(`${id}a`, `${id}b`);
    } else {
      steps.push({ ...randomStep(dice, id, ids), branch });
    }
    ids.push(id);
  }
  return planSchema.parse({ goal: "A goal", constraints: ["A constraint"], tools: TOOLS, steps, open });
}

/** Operations that are often valid, and sometimes not. */
export function randomOperations(dice: Dice, run: Run) {
  const ids = [...run.steps.keys()].sort();
  const one = (index: number) => {
    const target_step_id = dice.pick(ids) ?? "missing";
    const definition = run.steps.get(target_step_id)?.definition;
    const common = { target_step_id, rollback: dice.chance(70) };
    return dice.pick([
      () => ({ ...common, operation: "DELETE" }),
      () => ({ ...common, operation: "RETRY" }),
      () => ({ ...common, operation: "SKIP" }),
      () => ({ ...common, operation: "SET_OUTPUT", output: { value: 7 } }),
      () => ({ ...common, operation: "REORDER", new_step_definition: { depends_on: dice.some(ids, 15) } }),
      () => ({
        ...common,
        operation: "MODIFY",
        new_step_definition: { ...definition, args: { value: dice.below(9) } },
      }),
      () => ({ ...common, operation: "MODIFY", new_step_definition: randomStep(dice, target_step_id, ids) }),
      () => ({ operation: "INSERT", new_step_definition: randomStep(dice, `n${run.head.seq}_${index}`, ids) }),
      () => ({ ...common, operation: "SWITCH_BRANCH", branch: dice.pick(definition?.branches ?? ["none"]) }),
      () => ({ operation: "SET_CONSTRAINTS", constraints: dice.some(["A constraint", "Another"], 50) }),
    ])!();
  };
  return operationsInputSchema.parse(Array.from({ length: 1 + dice.below(3) }, (_, index) => one(index)));
}

/** What a model might make of a dead end, valid or not. */
export function randomRoute(dice: Dice, run: Run, recovery) {
  if (dice.chance(10)) return { problem: "Nonsense" };
  const target = dice.pick(dice.chance(10) ? [...run.steps.values()] : targetsAbove(run, recovery.step_id));
  const route = {
    dead_end_detected: !dice.chance(15),
    backtrack_target_step_id: target?.definition.id ?? null,
    alternative_branch_id: dice.pick([...(target?.definition.branches ?? []), `new${run.head.seq}`]),
    alternative_branch_rationale: "A rationale",
    next_action: {
      tool_name: dice.pick(["look", "look", "save"]),
      arguments: { value: dice.below(9) },
      rationale: "A rationale",
    },
    lessons_from_dead_end: "A lesson",
    confidence: dice.pick(["high", "medium", "high", "low"]),
  };
  return { route };
}

/** Something that an agent, a person or a timer might do next. It may well be refused. */
export function randomCommand(dice: Dice, run: Run): Command {
  const byId = <T extends { id: string }>(records: Map<string, T>) =>
    [...records.values()].sort((left, right) => left.id.localeCompare(right.id));
  const attempt = dice.pick(byId(run.attempts).filter(({ result_digest }) => result_digest === null));
  const escalation = dice.pick(byId(run.escalations).filter(({ resolution }) => !resolution));
  const patch = dice.pick(byId(run.patches).filter(isOpenPatch));
  const recovery = dice.pick(run.brief.backtracks.filter(({ status }) => status === "deciding"));
  const checking = dice.pick([...run.steps.values()].filter(({ status }) => status === "checking"));
  const judge = () => {
    const verdict = { ...checking!.verdict, success_criteria: "judged", status: dice.pick(["success", "unknown"]) };
    return { type: "accept_verdict", attemptId: checking!.attempt_ids.at(-1), verdict };
  };
  const work = () =>
    run.head.open
      ? {
          type: "call",
          maxSteps: 100,
          request: {
            call_id: `c${dice.below(5)}`,
            tool: dice.pick(["look", "save"]),
            args: { value: dice.below(2) },
            requires_approval: dice.chance(20),
          },
        }
      : { type: "hand_out", max: 1 + dice.below(3) };
  const report = (result) => ({ type: "report", attemptId: attempt?.id, result: { ...result, effects: [] } });
  const failure = () => ({ message: "It broke", kind: dice.pick(["timeout", "rate_limit", "invalid", "other"]) });
  const resolve = () => {
    const actions = escalation!.allowed_actions.filter((action) => action !== "abort" || dice.chance(5));
    const choice = {
      action: dice.pick(actions),
      digest: escalation!.digest,
      note: null,
      output: { value: 5 },
      answer: 1,
    };
    return { type: "resolve", escalationId: escalation!.id, choice };
  };
  const approve = () => {
    const approval = { digest: patch!.assessment?.digest ?? "", note: null };
    return patch!.status === "stale"
      ? { type: "refresh", patchId: patch!.id }
      : { type: "approve", patchId: patch!.id, approval };
  };
  const override = (asked) => ({
    type: "override",
    override: { type: "REDIRECTION", ...asked },
    drafter: "model",
    maxSteps: 100,
  });
  const draft = () => ({
    type: "accept_draft",
    patchId: patch!.id,
    round: patch!.round,
    source: "model",
    draft: dice.pick([
      { kind: "operations", summary: "A summary", operations: randomOperations(dice, run) },
      { kind: "question", question: "Which?" },
      { kind: "failed", problem: "Nonsense" },
    ]),
  });

  const moves: [number, unknown, typeof agent, () => object][] = [
    [8, true, agent, work],
    [5, attempt, agent, () => ({ ...report({ output: { value: dice.below(3) } }), max: dice.pick([undefined, 1]) })],
    [3, attempt, agent, () => report({ error: failure() })],
    [1, attempt, SYSTEM, () => ({ type: "lapse_lease", attemptId: attempt!.id })],
    [4, escalation, dice.pick([operator, reviewer])!, resolve],
    [4, !run.head.override_id, operator, () => override({ operations: randomOperations(dice, run) })],
    [1, !run.head.override_id && dice.chance(40), operator, () => override({ instruction: "Change it" })],
    [1, true, agent, () => ({ type: "revise", operations: randomOperations(dice, run), maxSteps: 100 })],
    [8, patch?.assessment, reviewer, approve],
    [8, patch?.status === "drafting", SYSTEM, draft],
    [1, patch, operator, () => ({ type: "clarify", patchId: patch!.id, answer: "That one" })],
    [2, patch, operator, () => ({ type: "reject", patchId: patch!.id, note: "No" })],
    [1, attempt, agent, () => report({ output: { error: "Not found" } })],
    [
      1,
      run.steps.size > 0,
      agent,
      () => ({ type: "dead_end", stepId: dice.pick([...run.steps.keys()].sort()), reason: "It broke" }),
    ],
    [
      8,
      recovery,
      SYSTEM,
      () => ({
        type: "accept_route",
        recoveryId: recovery!.id,
        source: "model",
        draft: randomRoute(dice, run, recovery),
      }),
    ],
    [4, checking, SYSTEM, judge],
    [1, escalation, SYSTEM, () => ({ type: "pass_escalation_deadline", id: escalation!.id })],
    [1, patch && dice.chance(30), SYSTEM, () => ({ type: "pass_patch_deadline", id: patch!.id })],
    [1, dice.chance(20), operator, () => ({ type: "record_check", report: checkRun(checkedRun(run), policy.checks) })],
    [1, dice.chance(20), agent, () => ({ type: "ask", question: "Which?", answerSchema: null })],
    [
      3,
      run.head.paused || dice.chance(5),
      operator,
      () => ({ type: run.head.paused ? "resume" : "pause", note: null }),
    ],
  ];
  const [, , actor, order] = dice.pick(
    moves.flatMap((move) => (move[1] ? Array<typeof move>(move[0]).fill(move) : [])),
  )!;
  // The clock stands still in a history, so these are due as soon as they are set.
  const due = { after_s: 0, action: dice.chance(3) ? "abort" : dice.pick(["raise", "reroute", "reject", "reject"]) };
  const deadlines = { LOW: due, MEDIUM: due, HIGH: due, CRITICAL: due };
  const stopped = dice.chance(5) ? [dice.pick([null, "save"])] : [];
  const circumstances = { policy: { ...policy, deadlines }, hasModel: dice.chance(50), outage: false, stopped };
  return { ...order(), actor, circumstances } as Command;
}
