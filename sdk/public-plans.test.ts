import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { type JsonObject, type Plan, ToolError, type ToolFunction } from "./index";
import { clientOf, gate, serverForFile } from "./testing/agent";
import { escalationOf, modify, override } from "./testing/people";

const folder = join(import.meta.dirname, "../../shared/data/plans");
const planIn = (file: string) => JSON.parse(readFileSync(join(folder, file), "utf8")) as Plan;
// The two largest take longer than all the others together.
const mostSteps = process.env.EVERY_TEST ? Infinity : 1000;
const files = (existsSync(folder) ? readdirSync(folder) : []).filter((file) => planIn(file).steps.length <= mostSteps);
const LARGE_PLAN_TIMEOUT_MS = 600_000;

type Property = { type?: string; enum?: string[] };

/** For each step, the fields that later steps read from it, with values that fit the readers' schemas. */
function fieldsRead({ steps, tools }: Plan) {
  const fields = new Map<string, JsonObject>();
  for (const step of steps) {
    const schema = tools.find(({ name }) => name === step.tool)?.input_schema as {
      properties: Record<string, Property>;
    };
    for (const [name, { $from, path }] of Object.entries(step.args ?? {}).filter(([, value]) => value?.$from)) {
      const property = schema.properties[name];
      const value = property?.enum?.[0] ?? (property?.type === "number" ? 1 : "text");
      fields.set($from, { ...fields.get($from), [path.slice(1)]: value });
    }
  }
  return fields;
}

if (files.length === 0) {
  it("runs the public plans", ({ skip }) => skip("The public plans are not in ../shared/data/plans"));
} else {
  const server = serverForFile();

  it.each(files)(
    "%s runs to its end, with a failed step patched on the way",
    async (file) => {
      const plan = planIn(file);
      const target = plan.steps[Math.floor(plan.steps.length / 2)]!;
      const original = plan.tools.find(({ name }) => name === target.tool)!;
      const tools = [...plan.tools, { ...original, name: "standby" }];
      const fields = fieldsRead(plan);
      const failed = gate();
      const calls: string[] = [];

      const work: ToolFunction = (args, { stepId }) => {
        calls.push(stepId);
        return { ...args, reference: `ref-${calls.length}`, ...fields.get(stepId) };
      };
      const failOnTarget: ToolFunction = (args, context) => {
        if (context.stepId !== target.id) return work(args, context);
        failed.open();
        throw new ToolError("Out of order", { kind: "invalid" });
      };
      const functions = { ...Object.fromEntries(plan.tools.map(({ name }) => [name, failOnTarget])), standby: work };

      const run = await clientOf(server()).planRun({ ...plan, tools }, functions);
      const operate = async () => {
        await failed.passed;
        expect((await escalationOf(server(), run.id, target.id)).reason).toBe("NON_RETRYABLE_ERROR");
        return override(server(), run.id, modify({ ...target, tool: "standby" }));
      };
      const [finished, patch] = await Promise.all([run.execute(), operate()]);

      expect(finished.status).toBe("succeeded");
      expect(calls.toSorted()).toEqual(plan.steps.map(({ id }) => id).toSorted());
      if (original.effect === "financial") expect(patch.requires_human_review).toBe(true);
      const order = new Map(calls.map((id, index) => [id, index]));
      const early = plan.steps.filter(({ id, depends_on }) =>
        depends_on?.some((on) => order.get(on)! > order.get(id)!),
      );
      expect(early).toEqual([]);
    },
    LARGE_PLAN_TIMEOUT_MS,
  );
}
