import fc from "fast-check";
import { expect, test } from "vitest";
import { Dice, histories, randomCommand, randomPlan } from "../../../test/support/random-runs";
import { TestRun } from "../../../test/support/run-kit";
import { Refusal } from "../../core/refusal";
import { changedSteps } from "./changed-steps";
import { runSummary, runView, stepView } from "./views";

const SEEN = new Date(0);

test("where events name the steps that changed, those and the summary bring a reader up to date", () => {
  let named = 0;
  const property = fc.property(histories(60), ({ plan, moves }) => {
    const subject = new TestRun(randomPlan(new Dice(plan)));
    for (const rolls of moves) {
      const before = runView(subject.run, SEEN);
      const command = randomCommand(new Dice(rolls), subject.run);
      let ids;
      try {
        ids = changedSteps(subject.give(command.actor, command));
      } catch (error) {
        if (error instanceof Refusal) continue;
        throw error;
      }
      const { run } = subject;
      if (ids === null || run.head.ended) continue;
      const steps = new Map(before.steps.map((step) => [step.id, step]));
      for (const id of ids) if (run.steps.has(id)) steps.set(id, stepView(run, run.steps.get(id)!));
      expect({ ...before, ...runSummary(run, SEEN), steps: [...steps.values()] }).toEqual(runView(run, SEEN));
      if (ids.length > 0) named++;
    }
  });
  fc.assert(property, {
    endOnFailure: true,
    seed: Number(process.env.PROPERTY_SEED ?? 1),
    numRuns: Number(process.env.PROPERTY_RUNS ?? 80),
  });
  expect(named).toBeGreaterThan(200);
});
