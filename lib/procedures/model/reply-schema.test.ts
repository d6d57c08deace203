import { expect, it } from "vitest";
import { z } from "zod";
import { startScriptedModel } from "../../../test/support/scripted-model";
import { checkOutputs, patchPlan, recoverFromDeadEnd, reportEscalation } from "../../library";
import { choiceOf, strictSchemaOf } from "./reply-schema";

const names = (count: number, stem: string) => Array.from({ length: count }, (_, index) => `${stem}${index}`);

/** The first request of each procedure, for a plan with so many steps and tools. */
async function requestsFor(size: number) {
  const endpoint = await startScriptedModel();
  const model = { name: "scripted", baseUrl: endpoint.baseUrl };
  const plan = {
    goal: "A goal",
    tools: names(size, "tool").map((name) => ({ name, effect: "read" as const })),
    steps: [
      { id: "fork", branches: ["a", "b"] },
      { id: "stuck", tool: "tool0", branch: "a", status: "failed", error: { message: "No", kind: "invalid" } },
      ...names(size - 2, "done").map((id) => ({ id, tool: "tool1", status: "succeeded", output: 1 })),
    ] as never,
  };
  await patchPlan({ plan, model, instruction: "Mend it" });
  await reportEscalation({ plan, model, step_id: "stuck" });
  await recoverFromDeadEnd({ plan, model, step_id: "stuck" });
  await checkOutputs({ plan, model, step_id: "done0" });
  await endpoint.close();
  return endpoint.requests.map(({ body }) => ({
    system: body.messages[0]!.content,
    schema: body.response_format!.json_schema.schema as any,
  }));
}

/** Holds a schema to OpenAI's rules for strict mode, and returns its enums. */
function strictEnums(node, depth = 1): string[][] {
  const allowed = ["type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "description"];
  expect(allowed).toEqual(expect.arrayContaining(Object.keys(node)));
  expect(depth).toBeLessThanOrEqual(10);
  if (node.type === "object") {
    expect(node).toMatchObject({ required: Object.keys(node.properties), additionalProperties: false });
  }
  const openings = (node.anyOf ?? []).map((member) => JSON.stringify(Object.entries(member.properties ?? member)[0]));
  expect(new Set(openings).size).toBe(openings.length);
  const inner = [...Object.values(node.properties ?? {}), ...(node.anyOf ?? []), ...(node.items ? [node.items] : [])];
  return [...(node.enum ? [node.enum] : []), ...inner.flatMap((child) => strictEnums(child, depth + 1))];
}

it("asks strictly, with short lists as enums, after a prompt that is the same for every run", async () => {
  const [longest, tooLong] = [await requestsFor(60), await requestsFor(61)];
  for (const { schema } of [...longest, ...tooLong]) {
    expect(schema.type).toBe("object");
    expect(strictEnums(schema).flat().length).toBeLessThanOrEqual(1000);
  }
  const [patch, , route, check] = longest.map(({ schema }) => strictEnums(schema));
  const steps = ["fork", "stuck", ...names(58, "done")];
  expect(patch).toEqual(expect.arrayContaining([steps, names(60, "tool")]));
  expect(route).toEqual(expect.arrayContaining([["fork"], names(60, "tool")]));
  expect(check).toContainEqual(["done0"]);
  expect(JSON.stringify(tooLong[0]!.schema)).not.toMatch(/stuck|tool0/);
  expect(tooLong.map(({ system }) => system)).toEqual(longest.map(({ system }) => system));
});

it.each([[[]], [["fine", 'a "quoted" name']], [["fine", `ghp_${"a1".repeat(18)}`]], [names(5, "long".repeat(120))]])(
  "leaves a choice free when its list cannot be an enum (%#)",
  (list) => {
    const { properties } = strictSchemaOf(z.object({ id: choiceOf("list") }), { list });
    expect(properties).toEqual({ id: { type: "string" } });
  },
);
