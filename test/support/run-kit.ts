import { SYSTEM, type Actor } from "../../lib/core/actor";
import { operationsInputSchema } from "../../lib/core/patch/operation";
import { planSchema } from "../../lib/core/plan/plan";
import { DEFAULT_POLICY } from "../../lib/core/policy";
import { NO_RULES, rulesSchema } from "../../lib/core/policy/rules";
import { Refusal } from "../../lib/core/refusal";
import { attemptErrorSchema } from "../../lib/core/run/attempt";
import { decide } from "../../lib/core/run/decide";
import { firstOfType, type RunEvent } from "../../lib/core/run/events";
import { blankRun, evolve } from "../../lib/core/run/evolve";
import { tasksStarted } from "../../lib/core/run/hand-out";
import { answerCall } from "../../lib/core/run/open-calls";
import { statusOf } from "../../lib/core/run/state";

const person = (role, id = role): Actor => ({ type: "user", id, name: `${id}@example.com`, role });
export const agent: Actor = { type: "agent", id: "agent", name: "agent", role: "agent" };
export const operator = person("operator");
export const reviewer = person("reviewer");
export const otherReviewer = person("reviewer", "other-reviewer");

export const TOOLS = [
  { name: "look", effect: "read" },
  { name: "save", effect: "write" },
  { name: "upsert", effect: "write", idempotent: true },
  { name: "pay", effect: "financial", compensate_with: "void" },
  { name: "void", effect: "financial" },
  { name: "purge", effect: "delete" },
];

/** A run in memory, driven through `decide` and `evolve` alone. */
export class TestRun {
  run = blankRun("run_test");
  events: RunEvent[] = [];
  now = new Date("2030-01-01T00:00:00Z");
  policy = DEFAULT_POLICY;
  hasModel = false;
  outage = false;
  standing: unknown[] = [];

  constructor(plan, rules = {}) {
    this.rule(rules);
    this.give(agent, { type: "create", plan: planSchema.parse({ goal: "A goal", tools: TOOLS, ...plan }) });
  }

  /** Puts these rules in place of the policy's. */
  rule(rules) {
    this.policy = { ...this.policy, ...rulesSchema.parse({ ...NO_RULES, ...rules }) };
  }

  give(actor, order) {
    const { policy, hasModel, outage, standing } = this;
    const events = decide(
      this.run,
      { circumstances: { policy, hasModel, outage, standing }, ...order, actor },
      this.now,
    );
    this.run = evolve(this.run, events);
    this.events.push(...events);
    return events;
  }

  get status() {
    return statusOf(this.run.head);
  }

  get statuses() {
    return Object.fromEntries([...this.run.steps].map(([id, step]) => [id, step.status]));
  }

  get open() {
    return [...this.run.escalations.values()].filter((escalation) => !escalation.resolution);
  }

  step(id) {
    return this.run.steps.get(id)!;
  }

  wait(ms) {
    this.now = new Date(this.now.getTime() + ms);
  }

  next(max = 100) {
    const events = this.give(agent, { type: "hand_out", max });
    return tasksStarted(this.run, events);
  }

  call(call_id, tool, args = {}, more = {}) {
    const request = { call_id, tool, args, ...more };
    const events = this.give(agent, { type: "call", request, maxSteps: 100 });
    return answerCall(this.run, request, tasksStarted(this.run, events)[0]);
  }

  succeed(task, output: unknown = { done: true }) {
    return this.give(agent, { type: "report", attemptId: task.attempt_id, result: { output, effects: [] } });
  }

  fail(task, error = {}, effects: string[] = []) {
    const result = { error: attemptErrorSchema.parse({ message: "It broke", ...error }), effects };
    return this.give(agent, { type: "report", attemptId: task.attempt_id, result });
  }

  deadEnd(stepId, reason = "Nothing left to try") {
    this.give(agent, { type: "dead_end", stepId, reason });
    return this.recovery;
  }

  get recovery() {
    return this.run.brief.backtracks.at(-1)!;
  }

  lapse(task) {
    return this.give(SYSTEM, { type: "lapse_lease", attemptId: task.attempt_id });
  }

  /** Hands out the next step and lets it succeed. */
  finish(output: unknown = { done: true }) {
    const [task] = this.next(1);
    this.succeed(task, output);
    return task!;
  }

  resolve(escalation, action, more = {}, actor = operator) {
    const choice = { action, digest: escalation.digest, note: null, ...more };
    return this.patchOf(this.give(actor, { type: "resolve", escalationId: escalation.id, choice }));
  }

  propose(operations, actor = operator) {
    const override = { type: "REDIRECTION", operations: operationsInputSchema.parse(operations) };
    return this.patchOf(this.give(actor, { type: "override", override, drafter: "rules", maxSteps: 100 }))!;
  }

  revise(operations) {
    const order = { type: "revise", operations: operationsInputSchema.parse(operations), maxSteps: 100 };
    return this.patchOf(this.give(agent, order))!;
  }

  approve(patch, actor = reviewer) {
    const approval = { digest: patch.assessment.digest, note: null };
    this.give(actor, { type: "approve", patchId: patch.id, approval });
    return this.patch(patch);
  }

  patch({ id }) {
    return this.run.patches.get(id)!;
  }

  private patchOf(events) {
    const id = firstOfType(events, "patch.requested")?.data.patch_id;
    return id === undefined ? undefined : this.patch({ id });
  }
}

export function refusalOf(action: () => unknown): Refusal {
  try {
    action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  throw new Error("Nothing was refused");
}

export function faultCodes(action: () => unknown): string[] {
  return refusalOf(action).faults.map(({ code, step_id }) => (step_id ? `${code} ${step_id}` : code));
}
