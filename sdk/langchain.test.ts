import { deserialize, serialize } from "node:v8";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { Supervisor } from "./langchain";
import { clientOf, gate, serverForFile } from "./testing/agent";
import { escalationsOf, optionsFor, PROMPT, type RunAgent } from "./testing/framework";
import { modify, openEscalations, override, resolve } from "./testing/people";
import { describePromises } from "./testing/promises";
import { NO_TRACING, runSnippets } from "./testing/snippets";
import { startToolCallingModel, type ToolCallingModel } from "./testing/tool-calling-model";

Object.assign(process.env, NO_TRACING);
const server = serverForFile();
const chat = ({ baseURL }: ToolCallingModel) =>
  new ChatOpenAI({ model: "scripted", apiKey: "none", maxRetries: 0, configuration: { baseURL } });
const question = { messages: [{ role: "user", content: PROMPT }] };
const GATED = { requires_approval: true };

const runAgent: RunAgent = async (
  { model, tools, settings, options: { external_id, ...options }, subAgents },
  saved,
) => {
  const defined = Object.entries(tools).map(([name, { schema, execute }]) => tool(execute as any, { name, schema }));
  const supervised = new Supervisor(options).wrap(defined, settings);
  const delegating = Object.entries(subAgents ?? {}).map(([name, model]) => {
    const agent = createAgent({ name: "Assistant", model: chat(model), tools: supervised });
    return tool(async () => (await agent.invoke(question)).messages.at(-1)!.text, {
      name,
      schema: z.object({ input: z.string() }),
    });
  });
  const checkpointer = Object.assign(new MemorySaver(), saved && deserialize(Buffer.from(saved, "base64")));
  const agent = createAgent({
    model: chat(model),
    tools: subAgents ? delegating : supervised,
    checkpointer: options.pause ? checkpointer : undefined,
  });
  const result = await agent.invoke(saved ? null : question, { configurable: { thread_id: external_id } });
  if (!result.__interrupt__) return undefined;
  return serialize({ storage: checkpointer.storage, writes: checkpointer.writes }).toString("base64");
};

describePromises(server, runAgent);

it("runs the snippets in its docs", () =>
  runSnippets(
    server(),
    "langchain",
    `import { existsSync, readFileSync, writeFileSync } from "node:fs";
    import { deserialize, serialize } from "node:v8";
    import { MemorySaver } from "@langchain/langgraph";
    import { ChatOpenAI } from "@langchain/openai";
    import { tool } from "langchain";
    import { z } from "zod";
    export const model = new ChatOpenAI({ model: "scripted", apiKey: "none", configuration: { baseURL: process.env.MODEL_URL } });
    export const getOrder = tool(() => ({ total: 40 }), { name: "get_order", schema: z.object({ id: z.number() }) });
    export const refund = tool(({ amount }) => "Refunded " + amount, { name: "refund", schema: z.object({ amount: z.number() }) });
    export const checkpointer = Object.assign(new MemorySaver(), existsSync(saved) && deserialize(readFileSync(saved)));
    for (const method of ["put", "putWrites"]) {
      checkpointer[method] = (...args) => MemorySaver.prototype[method].apply(checkpointer, args).finally(() =>
        writeFileSync(saved, serialize({ storage: checkpointer.storage, writes: checkpointer.writes })));
    }`,
  ));

describe("a ToolNode in a graph of one's own", () => {
  const schema = z.object({});
  const thread = { configurable: { thread_id: "thread" } };
  const graphOf = (tools: any[]) =>
    new StateGraph(MessagesAnnotation).addNode("tools", new ToolNode(tools)).addEdge(START, "tools");
  const calling = (...names: string[]) => ({
    messages: [new AIMessage({ content: "", tool_calls: names.map((name) => ({ id: name, name, args: {} })) })],
  });

  it("pauses in a subgraph once its other calls have ended, and gets their results back whole", async () => {
    const options = optionsFor(server(), { pause: true });
    const slow = gate();
    const email = vi.fn(async () => (await slow.passed, ["Sent", { messageId: 7 }]));
    const note = vi.fn(() => new Command({ update: { messages: [new ToolMessage("Noted", "note")] } }));
    const tools = new Supervisor(options).wrap(
      [
        tool(email, { name: "email", schema, responseFormat: "content_and_artifact" }),
        tool(note, { name: "note", schema }),
        tool(() => "Refunded", { name: "refund", schema }),
        tool(() => "Closed", { name: "close", schema }),
      ],
      { refund: GATED, close: GATED },
    );
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("billing", graphOf(tools).compile())
      .addEdge(START, "billing")
      .compile({ checkpointer: new MemorySaver() });

    const paused = graph.invoke(calling("email", "note", "refund", "close"), thread);
    const items = await escalationsOf(server(), options, 2);
    slow.open();
    const interrupts = ((await paused) as any).__interrupt__;
    expect(interrupts.map(({ value }: any) => value.signalbox.escalation_id).toSorted()).toEqual(
      items.map(({ id }) => id).toSorted(),
    );
    expect(items[0].step_id).toMatch(/^billing-\w{6}\/close$/);
    expect(await graph.invoke(null, thread)).toHaveProperty("__interrupt__.length", 2);

    for (const item of items) await resolve(server(), item, "approve");
    const { messages } = await graph.invoke(new Command({ resume: true }), thread);
    expect(messages.slice(1)).toMatchObject([
      { content: "Sent", artifact: { messageId: 7 } },
      { content: "Noted", tool_call_id: "note" },
      { content: "Refunded" },
      { content: "Closed" },
    ]);
    expect([email.mock.calls.length, note.mock.calls.length]).toEqual([1, 1]);
  });

  it("lets a tool's own interrupt through, and gives it its answer", async () => {
    const ask = tool(() => `They said ${interrupt("Which card?")}`, { name: "ask", schema });
    const graph = graphOf(new Supervisor(optionsFor(server())).wrap([ask])).compile({
      checkpointer: new MemorySaver(),
    });
    expect(await graph.invoke(calling("ask"), thread)).toMatchObject({ __interrupt__: [{ value: "Which card?" }] });
    expect((await graph.invoke(new Command({ resume: "Visa" }), thread)).messages[1]!.text).toBe("They said Visa");
  });

  it("waits in the process if it should pause but has no checkpointer, and notes guidance in a Command", async () => {
    const options = optionsFor(server(), { pause: true });
    const note = tool(() => new Command({ update: { messages: [new ToolMessage("Noted", "note")] } }), {
      name: "note",
      schema,
    });
    const ended = graphOf(new Supervisor(options).wrap([note], { note: GATED }))
      .compile()
      .invoke(calling("note"));
    const [item] = await escalationsOf(server(), options);
    await override(server(), item.run_id, { operations: [{ operation: "GUIDE", text: "Be brief" }] });
    await resolve(server(), item, "approve");
    expect((await ended).messages[1]!.text).toBe("Noted\n\nYour supervisor says: Be brief");
  });

  it("supervises text tools, generators and runnables, and passes a provider's tool on", async () => {
    const supervisor = new Supervisor(optionsFor(server()));
    const search = { type: "web_search" };
    const [text, generator, runnable, passed] = supervisor.wrap<any>([
      tool((input: string) => input.toUpperCase(), { name: "text" }),
      tool(
        async function* () {
          yield "Half";
          return "Whole";
        },
        { name: "generator", schema },
      ),
      RunnableLambda.from(({ n }: { n: number }) => n + 1).asTool({
        name: "runnable",
        schema: z.object({ n: z.number() }),
      }),
      search,
    ]);
    expect([await text.invoke("hi"), await generator.invoke({}), await runnable.invoke({ n: 1 })]).toEqual([
      "HI",
      "Whole",
      2,
    ]);
    expect(passed).toBe(search);
    expect((await supervisor.finish()).steps).toMatchObject([
      { args: { input: "hi" } },
      { output: "Whole" },
      { output: 2 },
    ]);
  });
});

it.each([
  [
    "Zod 4",
    z.object({ cents: z.number().transform((euros) => euros * 100), on: z.string().transform((day) => new Date(day)) }),
  ],
  [
    "Zod 3",
    z3.object({
      cents: z3.number().transform((euros) => euros * 100),
      on: z3.string().transform((day) => new Date(day)),
    }),
  ],
])("shows people what a schema of %s has parsed, and does not transform their edit", async (_, schema) => {
  const options = optionsFor(server());
  const pay = vi.fn(() => "Paid");
  const [supervised] = new Supervisor(options).wrap([tool(pay, { name: "pay", schema: schema as any })], {
    pay: GATED,
  });
  const ended = supervised!.invoke({ type: "tool_call", id: "c1", name: "pay", args: { cents: 3, on: "2026-01-02" } });
  const [{ run_id }] = await escalationsOf(server(), options);
  const { args } = (await server().operator.get(`/runs/${run_id}`)).body.steps[0];
  expect(args).toEqual({ cents: 300, on: "2026-01-02T00:00:00.000Z" });
  await override(server(), run_id, modify({ id: "c1", tool: "pay", args: { ...args, cents: 200 } }));
  for (const item of await openEscalations(server(), run_id)) await resolve(server(), item, "approve");
  await ended;
  expect(pay).toHaveBeenCalledExactlyOnceWith({ cents: 200, on: new Date("2026-01-02") }, expect.anything());
});

it("keeps a run for each thread, and runs a call again whose id the model uses again", async () => {
  const supervisor = new Supervisor({ signalbox: clientOf(server()) });
  const list = vi.fn(() => "Files");
  const model = chat(await startToolCallingModel([["Bash_0", "list", {}]], [["Bash_0", "list", {}]]));
  const agent = createAgent({ model, tools: supervisor.wrap([tool(list, { name: "list", schema: z.object({}) })]) });
  for (const thread_id of ["one", "two", "one"]) await agent.invoke(question, { configurable: { thread_id } });
  expect(list).toHaveBeenCalledTimes(4);
  await expect(supervisor.finish()).rejects.toThrow(/Pass the `external_id`/);
  expect(await supervisor.finish("two")).toMatchObject({ goal: PROMPT, steps: [{ id: "Bash_0" }, { id: "Bash_0.2" }] });
});
