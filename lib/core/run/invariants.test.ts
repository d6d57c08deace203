import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { Dice, histories, randomCommand, randomPlan } from "../../../test/support/random-runs";
import { otherReviewer, reviewer, TestRun } from "../../../test/support/run-kit";
import { parseJson, stringifyJson } from "../json";
import { assessPatch } from "../patch/assess";
import { isOpenPatch } from "../patch/patch";
import { sourcesOf } from "../plan/references";
import { planFaults } from "../plan/validate";
import { Refusal } from "../refusal";
import { decide } from "./decide";
import { blankRun, evolve } from "./evolve";
import { absenceKey, NotLoaded } from "./lookup";
import { COLLECTIONS, isFinished, isOffBranch, isReady, toolNamed, type Run } from "./state";

interface Move {
  before: Run;
  after: Run;
  command;
  events;
  subject: TestRun;
}

const RARE_CASE_FACTOR = 4;
const RUNS = Number(process.env.PROPERTY_RUNS ?? 300);

const copyOf = (subject: TestRun): TestRun =>
  Object.assign(Object.create(TestRun.prototype), subject, { events: [...subject.events] });

function play({ plan, moves }) {
  const subject = new TestRun(randomPlan(new Dice(plan)));
  const made: Move[] = [];
  for (const rolls of moves) {
    const before = subject.run;
    const command = randomCommand(new Dice(rolls), before);
    try {
      const events = subject.give(command.actor, command);
      made.push({ before, after: subject.run, command, events, subject: copyOf(subject) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return { made, subject };
}

const drawn = fc.sample(histories(60), {
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: RUNS * RARE_CASE_FACTOR,
});
/** Playing a history costs more than checking it, so the tests share them. */
let played: ReturnType<typeof play>[] = [];
afterAll(() => void (played = []));

/** Fails unless `check` says at least 20 times that it had something to look at. */
function forEveryMove(check: (move: Move) => unknown, atEnd: (subject: TestRun) => unknown = () => false, runs = RUNS) {
  let relevant = 0;
  for (const [index, history] of drawn.slice(0, runs).entries()) {
    const { made, subject } = index < RUNS ? (played[index] ??= play(history)) : play(history);
    relevant += made.filter((move) => check(move)).length + Number(Boolean(atEnd(copyOf(subject))));
  }
  expect(relevant).toBeGreaterThan(20);
}

function dependenciesOf(run: Run, id: string): string[] {
  const { depends_on, args, branch } = run.steps.get(id)!.definition;
  const points = [...run.steps].filter(([, step]) => branch && step.definition.branches?.includes(branch));
  return run.head.open ? [] : [...new Set([...depends_on, ...sourcesOf(args), ...points.map(([point]) => point)])];
}

function isDone(run: Run, id: string): boolean {
  const { status } = run.steps.get(id)!;
  return isOffBranch(status) || (isFinished(status) && dependenciesOf(run, id).every((needed) => isDone(run, needed)));
}

/** Each with its assessment at that moment, since steps outside its impact may have come and gone since its proposal. */
function appliedIn({ events, before: start, after }: Move) {
  const patches = events
    .filter(({ type }) => type === "patch.applied")
    .map(({ data }) => after.patches.get(data.patch_id)!);
  return patches.map((patch) => {
    const before = evolve(
      start,
      events.slice(
        0,
        events.findIndex(({ type }) => type === "patch.applied"),
      ),
    );
    const verdict = assessPatch(before, patch.patch_operations, patch.origin);
    if (!verdict.valid) throw new Error("An invalid patch was applied");
    expect(verdict.assessment.digest).toBe(patch.assessment!.digest);
    return { ...patch, assessment: verdict.assessment, before };
  });
}

const startedIn = ({ events }: Move) => events.filter(({ type }) => type === "attempt.started");

describe("an accepted patch", () => {
  test("leaves a valid plan, in an order that respects its dependencies", () => {
    forEveryMove((move) => {
      const [patch] = appliedIn(move);
      if (!patch || move.after.head.open) return false;
      const steps = [...move.after.steps.values()].map((step) => step.definition);
      expect(planFaults({ steps, tools: move.after.catalog.present, open: false })).toEqual([]);
      const order = patch.assessment!.revised_plan;
      for (const [index, id] of order.entries()) {
        expect(order.slice(0, index)).toEqual(expect.arrayContaining(dependenciesOf(move.after, id)));
      }
      return true;
    });
  });

  test("puts each old step in exactly one list, and leaves those outside its impact untouched", () => {
    forEveryMove((move) => {
      const [patch] = appliedIn(move);
      if (!patch) return false;
      const { estimated_rewind_cost, ...lists } = patch.assessment!.impact_assessment;
      expect(Object.values(lists).flat().sort()).toEqual([...patch.before.steps.keys()].sort());
      const untilApplied = move.events.slice(0, move.events.findIndex(({ type }) => type === "patch.applied") + 1);
      const applied = evolve(move.before, untilApplied);
      // Who waits for a step, and what holds it, is not part of the step.
      const own = ({ dependants, holds, ...step }) => stringifyJson(step);
      for (const id of lists.unaffected_steps)
        expect(own(applied.steps.get(id)!)).toBe(own(patch.before.steps.get(id)!));
      return lists.unaffected_steps.length > 0;
    });
  });

  test("has every dependant of its impact, in the old plan or the new, inside its impact", () => {
    forEveryMove((move) => {
      const [patch] = appliedIn(move);
      if (!patch) return false;
      const impact = patch.assessment!.diff.steps.map((change) => change.step_id);
      for (const run of [move.before, move.after]) {
        for (const id of run.steps.keys()) {
          if (dependenciesOf(run, id).some((needed) => impact.includes(needed))) expect(impact).toContain(id);
        }
      }
      return impact.length > 1;
    });
  });

  test("is the one whose digest was approved, and by a second person if its risk is high", () => {
    forEveryMove((move) => {
      const [patch] = appliedIn(move);
      if (!patch || move.command.type !== "approve") return false;
      const applied = move.events.find(({ type }) => type === "patch.applied");
      expect(applied.data.digest).toBe(move.command.approval.digest);
      if (patch.assessment!.risk === "high") expect(patch.authors).not.toContainEqual(move.command.actor);
      return true;
    });
  });
});

describe("whatever happens to a run", () => {
  test("replaying its events, as they are stored, gives its state", () => {
    forEveryMove(
      () => false,
      ({ run, events }) => {
        expect(evolve(blankRun(run.head.id), parseJson(stringifyJson(events)))).toEqual(run);
        return events.length > 5;
      },
    );
  });

  test("its counters agree with a slow count", () => {
    forEveryMove(({ after }) => {
      const steps = [...after.steps.values()];
      for (const [id, step] of after.steps) {
        expect(step.unmet).toBe(dependenciesOf(after, id).filter((needed) => !isDone(after, needed)).length);
      }
      expect(after.head.counts).toEqual({
        steps: steps.length,
        off_branch: steps.filter((step) => isOffBranch(step.status)).length,
        unfinished: steps.filter((step) => !isFinished(step.status)).length,
        active: steps.filter((step) => step.status === "running" || step.status === "checking").length,
        ready: steps.filter(isReady).length,
      });
      expect(after.head.open_escalations).toBe(
        [...after.escalations.values()].filter((item) => !item.resolution).length,
      );
      return true;
    });
  });

  test("a command decides the same when it starts with only the run's head, and loads what it asks for", () => {
    forEveryMove(({ before, command, events, subject }) => {
      const absent = new Set<string>();
      const part: Run = { ...blankRun(""), ...pickHead(before), part: { plan: false, absent } };
      for (const [id, step] of before.steps) if (command.max && isReady(step)) part.steps.set(id, step);
      for (;;) {
        try {
          expect(decide(part, command, subject.now)).toEqual(events);
          return !part.part!.plan && events.length > 0;
        } catch (error) {
          if (!(error instanceof NotLoaded)) throw error;
          if (error.wanted.plan) Object.assign(part, { steps: new Map(before.steps), part: { plan: true, absent } });
          for (const collection of COLLECTIONS) {
            for (const id of error.wanted[collection] ?? []) {
              if (before[collection].has(id)) part[collection].set(id, before[collection].get(id) as never);
              else absent.add(absenceKey(collection, id));
            }
          }
        }
      }
    });
  });

  test("a step starts only after all that it depends on, and never while it is held", () => {
    forEveryMove((move) => {
      for (const { data } of startedIn(move)) {
        expect(dependenciesOf(move.after, data.step_id).filter((id) => !isDone(move.after, id))).toEqual([]);
        expect(move.after.head).toMatchObject({ paused: false, held: false, ended: null });
        const held = [...move.after.patches.values()]
          .filter(isOpenPatch)
          .flatMap((patch) => patch.assessment?.diff.steps);
        expect(held.filter((change) => change?.before).map((change) => change!.step_id)).not.toContain(data.step_id);
      }
      return startedIn(move).length > 0;
    });
  });

  test("a gated step starts only with the arguments that a person approved", () => {
    forEveryMove((move) => {
      const gated = startedIn(move).filter(
        ({ data }) => move.after.steps.get(data.step_id)!.definition.requires_approval,
      );
      for (const { data, content } of gated) {
        const approved = [...move.after.escalations.values()].filter(
          ({ step_id, resolution }) => step_id === data.step_id && resolution?.action === "approve",
        );
        expect(approved.map(({ call }) => [call!.tool, call!.args])).toContainEqual([data.tool, content.args]);
      }
      return gated.length > 0;
    });
  });

  test("a deadline never approves a call, and a stop lets none of its calls start", () => {
    forEveryMove((move) => {
      const { type, circumstances } = move.command;
      for (const { data } of startedIn(move)) {
        expect(circumstances.stopped.filter((tool) => tool === null || tool === data.tool)).toEqual([]);
      }
      if (!type.endsWith("_deadline")) return false;
      expect(move.events.filter((event) => /^step.*approved|^attempt.started/.test(event.type))).toEqual([]);
      const operations = appliedIn(move).flatMap((patch) => patch.patch_operations);
      expect(operations.filter(({ operation }) => operation !== "SKIP")).toEqual([]);
      return move.events.length > 0;
    });
  });

  test("a side effect that happened, or may have, is repeated only after a person approved a patch that says so", () => {
    forEveryMove(
      (move) => {
        return startedIn(move).filter(({ data }) => {
          const earlier = move.after.attempts.get(move.after.steps.get(data.step_id)!.attempt_ids.at(-2)!);
          if (!earlier || toolNamed(move.after, earlier.tool).idempotent) return false;
          if (["rate_limit", "invalid"].includes(earlier.error?.kind ?? "")) return false;
          const since = move.subject.events.slice(Number(earlier.id.split("_").at(-1)));
          const approved = since.flatMap((event) =>
            event.type === "patch.approved" && event.actor.type === "user"
              ? [move.after.patches.get(event.data.patch_id)!]
              : [],
          );
          const warnings = approved.flatMap((patch) => patch.assessment!.diff.side_effects);
          expect(warnings.map((warning) => warning.step_id)).toContain(data.step_id);
          return true;
        }).length;
      },
      undefined,
      RUNS * RARE_CASE_FACTOR,
    );
  });

  test("a run that waits has an open item, and an ended one has none but the findings of a later check", () => {
    forEveryMove(({ subject, after }) => {
      const items = subject.open.length + [...after.patches.values()].filter(isOpenPatch).length;
      if (subject.status === "waiting") expect(items).toBeGreaterThan(0);
      const findings = subject.open.filter(({ report }) => report.steps && subject.run.brief.last_check);
      if (after.head.ended) expect(items).toBe(findings.length);
      return subject.status === "waiting";
    });
  });

  test("every action on offer is taken, unless it approves a patch that has gone stale", () => {
    forEveryMove(
      () => false,
      ({ run, open, now }) => {
        for (const { id, allowed_actions, digest, patch_id, reason } of open) {
          const isStale = reason === "DEAD_END" && run.patches.get(patch_id!)?.status === "stale";
          for (const action of allowed_actions.filter((offered) => offered !== "approve" || !isStale)) {
            const choice = { action, digest, note: null, output: { value: 1 }, answer: 1 };
            const events = decide(run, { type: "resolve", escalationId: id, choice, actor: otherReviewer }, now);
            const { status, patch_id: proposal } = evolve(run, events).escalations.get(id)!;
            expect(status === "resolved" || proposal !== patch_id, `${action} on ${reason}`).toBe(true);
          }
        }
        return open.length > 0;
      },
    );
  });

  test("a healthy agent and the actions on offer bring it to its end", () => {
    forEveryMove(
      () => false,
      (subject) => {
        if (subject.run.head.open || subject.run.head.ended) return false;
        subject.give(reviewer, { type: "resume", note: null });
        for (let round = 0; round < 200 && !subject.run.head.ended; round++) moveAlong(subject);
        expect(subject.status).toBe("succeeded");
        return true;
      },
    );
  });
});

function pickHead({ head, brief, catalog }: Run) {
  return { head, brief, catalog };
}

function moveAlong(subject: TestRun) {
  const patch = [...subject.run.patches.values()].find(isOpenPatch);
  const running = [...subject.run.attempts.values()].find(({ status }) => status === "running");
  const deciding = subject.run.brief.backtracks.find(({ status }) => status === "deciding");
  const checking = [...subject.run.steps.values()].find(({ status }) => status === "checking");
  const [escalation] = subject.open;
  subject.wait(60_000);
  if (patch) subject.give(reviewer, { type: "reject", patchId: patch.id, note: "No" });
  else if (deciding)
    subject.give(reviewer, {
      type: "accept_route",
      recoveryId: deciding.id,
      source: "model",
      draft: { problem: "None" },
    });
  else if (checking)
    subject.give(reviewer, {
      type: "accept_verdict",
      attemptId: checking.attempt_ids.at(-1),
      verdict: checking.verdict,
    });
  else if (running) subject.succeed({ attempt_id: running.id }, { value: 1 });
  else if (!escalation) subject.next();
  else {
    const action = ["approve", "answer", "accept", "skip"].find((name) =>
      escalation.allowed_actions.includes(name as never),
    );
    const proposal = subject.resolve(escalation, action, { answer: 1 }, reviewer);
    if (proposal?.status === "proposed") subject.approve(proposal, otherReviewer);
  }
}
