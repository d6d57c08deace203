import { randomUUID } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import type { Tool, ToolFunctions } from "./index";
import { clientOf, serverForFile } from "./testing/agent";
import { escalationOf, resolve } from "./testing/people";

const server = serverForFile();
const tools: Tool[] = [
  { name: "search", effect: "read" },
  { name: "export", idempotent: true },
];
const open = (functions: ToolFunctions, external_id?: string) =>
  clientOf(server()).openRun({ goal: "Test the gate", tools, external_id }, functions);
const empty = { file: "out.csv", rows: 0, bytes: 0 };
const full = { file: "out.csv", rows: 2, bytes: 80 };

describe("a held output in an open run", () => {
  it.each([
    ["accept", {}, empty, 1],
    ["provide_output", { output: "by hand" }, "by hand", 1],
    ["retry", {}, full, 2],
  ])("is not handed on before a person chooses to %s", async (action, more, output, calls) => {
    const exportFile = vi.fn().mockReturnValueOnce(empty).mockReturnValue(full);
    const run = await open({ export: exportFile });
    const ended = vi.fn();
    const outcome = run.call({ call_id: "c1", tool: "export" }).finally(ended);
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.reason).toBe("PARTIAL_FAILURE");
    expect(ended).not.toHaveBeenCalled();
    await resolve(server(), escalation, action, more);
    expect(await outcome).toEqual({ status: "succeeded", output, text: expect.any(String), guidance: [] });
    expect(exportFile).toHaveBeenCalledTimes(calls);
  });
});

describe("a warning", () => {
  const functions = { search: ({ found }: { found: string[] }) => found };
  const search = (call_id: string, ...found: string[]) => ({ call_id, tool: "search", args: { found } });

  it("comes once, with its own call, also to a restarted agent", async () => {
    const externalId = randomUUID();
    const loop = async () => {
      const run = await open(functions, externalId);
      return [await run.call(search("c1", "a")), await run.call(search("c2")), await run.call(search("c3", "b"))];
    };
    const outcomes = await loop();
    const [before, warned, after] = outcomes;
    const warning = warned?.status === "succeeded" && warned.warning;
    expect(warning).toContain("the result of search may be of no use");
    expect(warned).toEqual({ status: "succeeded", output: [], warning, text: `[]\n\n${warning}`, guidance: [] });
    expect([before, after]).toMatchObject([
      { text: '["a"]', guidance: [] },
      { text: '["b"]', guidance: [] },
    ]);
    expect(await loop()).toEqual(outcomes);
  });
});

it("holds a planned step to its `expect`, which may also allow an empty list", async () => {
  const steps = [
    { id: "none", tool: "search", expect: { type: "array" } },
    { id: "some", tool: "search", expect: { type: "array", minItems: 1 }, depends_on: ["none"] },
  ];
  const run = await clientOf(server()).planRun({ goal: "Test the gate", tools, steps }, { search: () => [] });
  const finished = run.execute();
  const escalation = await escalationOf(server(), run.id);
  expect(escalation.step_id).toBe("some");
  await resolve(server(), escalation, "provide_output", { output: ["a"] });
  expect((await finished).outputs).toEqual({ none: [], some: ["a"] });
});
