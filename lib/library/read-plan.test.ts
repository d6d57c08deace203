import fc from "fast-check";
import { expect, it } from "vitest";
import { Dice, histories, randomCommand, randomPlan } from "../../test/support/random-runs";
import { TestRun } from "../../test/support/run-kit";
import { parseJson, stringifyJson } from "../core/json";
import { Refusal } from "../core/refusal";
import type { Run } from "../core/run/state";
import { runView } from "../server/runs/views";
import { readPlan } from "./read-plan";

// A decision point with no tool is left out: the library passes it as soon as it can, and the server may hold it.
const statesOf = ({ steps }: Run) =>
  new Map(
    [...steps]
      .filter(([, step]) => step.definition.tool)
      .map(([id, step]) => [id, [step.status, step.output, step.attempt_ids.length]]),
  );

it("reads any run as the server shows it", () => {
  const property = fc.property(histories(40), ({ plan, moves }) => {
    const subject = new TestRun(randomPlan(new Dice(plan)));
    for (const rolls of moves) {
      const command = randomCommand(new Dice(rolls), subject.run);
      try {
        subject.give(command.actor, command);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      const read = readPlan(parseJson(stringifyJson(runView(subject.run, subject.now))));
      expect("faults" in read ? read.faults : statesOf(read.run)).toEqual(statesOf(subject.run));
    }
  });
  fc.assert(property, { endOnFailure: true, seed: 1, numRuns: 100 });
});
