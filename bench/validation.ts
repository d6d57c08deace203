import { SYSTEM } from "../lib/core/actor";
import { parseJson, stringifyJson } from "../lib/core/json";
import { assessPatch } from "../lib/core/patch/assess";
import { operationsInputSchema } from "../lib/core/patch/operation";
import { planSchema } from "../lib/core/plan/plan";
import { decide } from "../lib/core/run/decide";
import { blankRun, evolve } from "../lib/core/run/evolve";
import type { Run } from "../lib/core/run/state";
import { spread, type Figure } from "./measure";

const STEPS = 5000;
const WARM_UPS = 10;
const ROUNDS = 60;

/** Each step reads the one before and waits for one further back, so a patch's impact is all that follows it. */
function largeRun(): Run {
  const input_schema = { type: "object", properties: { rows: { type: "integer" } }, required: ["rows"] };
  const steps = Array.from({ length: STEPS }, (_, index) => ({
    id: `step-${index}`,
    title: `Transform part ${index}`,
    tool: "transform",
    args: { rows: index === 0 ? 1 : { $from: `step-${index - 1}`, path: "/rows" }, part: index },
    depends_on: index < 10 ? [] : [`step-${index - 10}`],
  }));
  const plan = planSchema.parse({ goal: "Transform every part", tools: [{ name: "transform", input_schema }], steps });
  const blank = blankRun("run_bench");
  return evolve(blank, decide(blank, { type: "create", plan, actor: SYSTEM }, new Date()));
}

export function benchValidation(): Figure[] {
  const stored = largeRun();
  const storedSteps = stringifyJson([...stored.steps]);
  const timeChangeOf = (index: number): number[] => {
    const new_step_definition = { tool: "transform", args: { rows: 2 } };
    const operations = operationsInputSchema.parse([
      { operation: "MODIFY", target_step_id: `step-${index}`, new_step_definition },
    ]);
    return Array.from({ length: WARM_UPS + ROUNDS }, () => {
      // Parsed afresh, as in a request, so that nothing is remembered from the round before.
      const run: Run = { ...stored, steps: new Map(parseJson<[]>(storedSteps)) };
      const started = performance.now();
      if (!assessPatch(run, operations).valid) throw new Error("The benchmark's patch is invalid");
      return performance.now() - started;
    }).slice(WARM_UPS);
  };
  return [
    ...spread("Validate a patch to 5,000 steps, 1 in its impact", timeChangeOf(STEPS - 1), 50),
    ...spread("Validate a patch to 5,000 steps, all in its impact", timeChangeOf(0), 50),
  ];
}
