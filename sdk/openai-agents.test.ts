import { Agent, OpenAIProvider, run, RunContext, RunState, setTracingDisabled, shellTool, tool } from "@openai/agents";
import { expect, it, vi } from "vitest";
import { z } from "zod";
import { Supervisor } from "./openai-agents";
import { serverForFile } from "./testing/agent";
import { escalationsOf, optionsFor, PROMPT, type RunAgent } from "./testing/framework";
import { resolve } from "./testing/people";
import { describePromises } from "./testing/promises";
import { runSnippets } from "./testing/snippets";
import { startToolCallingModel, type ToolCallingModel } from "./testing/tool-calling-model";

setTracingDisabled(true);
const server = serverForFile();
const agentOf = async ({ baseURL }: ToolCallingModel, tools: any[], name = "Assistant") =>
  new Agent({
    name,
    tools,
    model: await new OpenAIProvider({ baseURL, apiKey: "none", useResponses: false }).getModel("scripted"),
  });
const empty = { description: "", parameters: z.object({}) };

const runAgent: RunAgent = async ({ model, tools, settings, options, subAgents }, saved) => {
  const supervisor = new Supervisor(options);
  const defined = Object.entries(tools).map(([name, { schema, execute }]) =>
    tool({ name, description: "", parameters: schema, execute: execute as any }),
  );
  const supervised = supervisor.wrap(defined, settings);
  const delegating = await Promise.all(
    Object.entries(subAgents ?? {}).map(async ([toolName, model]) =>
      (await agentOf(model, supervised)).asTool({ toolName }),
    ),
  );
  const agent = supervisor.watch(await agentOf(model, subAgents ? supervisor.wrap(delegating) : supervised, "Main"));
  const result = await run(agent, saved ? supervisor.resume(await RunState.fromString(agent, saved)) : PROMPT);
  return result.interruptions.length > 0 ? result.state.toString() : undefined;
};

describePromises(server, runAgent);

it("runs the snippets in its docs", () =>
  runSnippets(
    server(),
    "openai-agents",
    `import { existsSync, readFileSync, writeFileSync } from "node:fs";
    import { OpenAIProvider, tool } from "@openai/agents";
    import { z } from "zod";
    export const model = await new OpenAIProvider({ baseURL: process.env.MODEL_URL, apiKey: "none", useResponses: false }).getModel("scripted");
    export const getOrder = tool({ name: "get_order", description: "", parameters: z.object({ id: z.number() }), execute: () => ({ total: 40 }) });
    export const refund = tool({ name: "refund", description: "", parameters: z.object({ amount: z.number() }), execute: ({ amount }) => "Refunded " + amount });
    export const load = async (id) => (existsSync(saved) ? readFileSync(saved, "utf8") : undefined);
    export const save = async (id, text) => writeFileSync(saved, text);`,
  ));

it("hands a tool's own needsApproval to Signalbox, and times the tool but not the person", async () => {
  const options = optionsFor(server());
  const execute = vi.fn(() => new Promise<string>(() => {}));
  const pay = tool({ ...empty, name: "pay", needsApproval: true, timeoutMs: 1, execute });
  const model = await startToolCallingModel([["c1", "pay", {}]]);
  const ended = run(await agentOf(model, new Supervisor(options).wrap([pay])), PROMPT);
  await resolve(server(), (await escalationsOf(server(), options))[0], "approve");
  const [doubt] = await escalationsOf(server(), options);
  expect(doubt.reason).toBe("OUTCOME_UNKNOWN");
  await resolve(server(), doubt, "provide_output", { output: "It went through" });
  await ended;
  expect([model.results()[0], execute.mock.calls.length]).toEqual([expect.stringMatching(/^It went through/), 1]);
});

it("takes a call without its optional fields, and goes on after one that is not JSON", async () => {
  const parameters = z.object({ id: z.number(), note: z.string().nullish() });
  const find = tool({ name: "find", description: "", parameters, execute: ({ id }) => `Found ${id}` });
  const model = await startToolCallingModel([["c1", "find", "{"]], [["c2", "find", {}]], [["c3", "find", { id: 1 }]]);
  await run(await agentOf(model, new Supervisor(optionsFor(server())).wrap([find])), PROMPT);
  expect(model.results()).toEqual([expect.stringContaining("valid JSON"), expect.stringContaining("'id'"), "Found 1"]);
});

it("records a failure that newer releases word without its details", async () => {
  const supervisor = new Supervisor(optionsFor(server()));
  const errorFunction = () => "An error occurred while running the tool. Please try again.";
  const fail = tool({ ...empty, name: "fail", errorFunction, execute: () => Promise.reject(new Error("Secret")) });
  await (supervisor.wrap([fail])[0] as typeof fail).invoke(new RunContext(), "{}");
  expect((await supervisor.finish()).steps).toMatchObject([{ error: { message: errorFunction() } }]);
});

it("finds the run from the context, and still ends the agent's run for a tool with no errorFunction", async () => {
  const { external_id, ...options } = optionsFor(server());
  const supervisor = new Supervisor<{ chat: string }>({ ...options, external_id: ({ context }) => context.chat });
  const fail = tool({
    ...empty,
    name: "fail",
    errorFunction: null,
    execute: () => Promise.reject(new Error("Broken")),
  });
  const agent = await agentOf(await startToolCallingModel([["c1", "fail", {}]]), supervisor.wrap([fail]));
  await expect(run(agent, PROMPT, { context: { chat: external_id } })).rejects.toThrow("Broken");
  expect((await (await supervisor.run(external_id)).read()).steps).toMatchObject([{ status: "failed" }]);
});

it("runs the right one of two tools that share a name", async () => {
  const finders = ["order", "customer"].map((field) =>
    tool({ name: "find", description: "", parameters: z.object({ [field]: z.number() }), execute: () => field }),
  );
  const [orders, customers] = new Supervisor(optionsFor(server())).wrap(finders) as typeof finders;
  expect(await orders!.invoke(new RunContext(), '{"order":1}')).toBe("order");
  expect(await customers!.invoke(new RunContext(), '{"customer":1}')).toBe("customer");
});

it("resumes only its own tools, and refuses one that it cannot supervise", async () => {
  const supervisor = new Supervisor(optionsFor(server(), { pause: true }));
  const [pay, confirm] = ["pay", "confirm"].map((name) =>
    tool({ ...empty, name, needsApproval: true, execute: () => "" }),
  );
  const model = await startToolCallingModel([
    ["c1", "pay", {}],
    ["c2", "confirm", {}],
  ]);
  const { state } = await run(await agentOf(model, [...supervisor.wrap([pay!]), confirm]), PROMPT);
  const approve = vi.spyOn(state, "approve");
  supervisor.resume(state);
  expect(approve.mock.calls.map(([item]) => item.name)).toEqual(["pay"]);
  expect(() => supervisor.wrap([shellTool({ shell: { run: async () => ({ output: [] }) } })])).toThrow(
    /cannot be supervised/,
  );
});
