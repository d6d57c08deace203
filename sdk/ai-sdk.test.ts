import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, jsonSchema, type ModelMessage, stepCountIs, streamText, tool, ToolLoopAgent } from "ai";
import { expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { Supervisor } from "./ai-sdk";
import { serverForFile } from "./testing/agent";
import { escalationsOf, optionsFor, PROMPT, type RunAgent } from "./testing/framework";
import { modify, openEscalations, override, resolve } from "./testing/people";
import { describePromises } from "./testing/promises";
import { runSnippets } from "./testing/snippets";
import { startToolCallingModel, type ToolCallingModel } from "./testing/tool-calling-model";

const server = serverForFile();
const chat = ({ baseURL }: ToolCallingModel) => createOpenAICompatible({ name: "scripted", baseURL })("scripted");
const stopWhen = stepCountIs(10);
const mapValues = <T, U>(record: Record<string, T>, map: (value: T) => U) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

const runAgent: RunAgent = async ({ model, tools: own, settings, options, subAgents }, saved) => {
  const supervisor = new Supervisor(options);
  const supervised = supervisor.wrap(
    mapValues(own, ({ schema, execute }) => tool({ inputSchema: schema, execute: execute as any })),
    settings,
  );
  const delegating = mapValues(subAgents ?? {}, (model) => {
    const agent = new ToolLoopAgent({ id: "Assistant", model: chat(model), tools: supervised });
    const execute = async ({ input }: { input: string }) => (await agent.generate({ prompt: input })).text;
    return tool({ inputSchema: z.object({ input: z.string() }), execute });
  });
  const tools = subAgents ? supervisor.wrap(delegating) : supervised;
  const messages: ModelMessage[] = saved
    ? supervisor.resume(JSON.parse(saved), tools)
    : [{ role: "user", content: PROMPT }];
  const result = await generateText({ model: chat(model), tools, messages, stopWhen });
  const added = (result as any).responseMessages ?? result.response.messages;
  return result.text === "Done" ? undefined : JSON.stringify([...messages, ...added]);
};

describePromises(server, runAgent);

it("runs the snippets in its docs", () =>
  runSnippets(
    server(),
    "ai-sdk",
    `import { existsSync, readFileSync, writeFileSync } from "node:fs";
    import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
    import { tool } from "ai";
    import { z } from "zod";
    export const model = createOpenAICompatible({ name: "scripted", baseURL: process.env.MODEL_URL })("scripted");
    export const get_order = tool({ inputSchema: z.object({ id: z.number() }), execute: () => ({ total: 40 }) });
    export const refund = tool({ inputSchema: z.object({ amount: z.number() }), execute: ({ amount }) => "Refunded " + amount });
    export const load = async (id) => (existsSync(saved) ? JSON.parse(readFileSync(saved, "utf8")) : undefined);
    export const save = async (id, messages) => writeFileSync(saved, JSON.stringify(messages));`,
  ));

it("streams a tool's progress, and adds an edit to the tool's own words for the model", async () => {
  const options = optionsFor(server());
  const model = await startToolCallingModel([["c1", "pay", { cents: 3 }]]);
  const pay = tool({
    inputSchema: z.object({ cents: z.number().transform((euros) => euros * 100) }),
    needsApproval: ({ cents }) => cents > 100,
    async *execute({ cents }) {
      yield { paid: 0 };
      yield { paid: cents };
    },
    toModelOutput: ({ output }) => ({ type: "text", value: `Paid ${output.paid}` }),
  });
  const result = streamText({
    model: chat(model),
    tools: new Supervisor(options).wrap({ pay }),
    prompt: PROMPT,
    stopWhen,
  });
  const outputs = (async () => {
    const seen = [];
    for await (const part of result.fullStream) if (part.type === "tool-result") seen.push(part.output);
    return seen;
  })();
  const [{ run_id }] = await escalationsOf(server(), options);
  expect((await server().operator.get(`/runs/${run_id}`)).body.steps[0].args).toEqual({ cents: 300 });
  await override(server(), run_id, modify({ id: "c1", tool: "pay", args: { cents: 200 } }));
  for (const item of await openEscalations(server(), run_id)) await resolve(server(), item, "approve");
  expect([(await outputs)[0], (await outputs).at(-1)]).toEqual([
    { paid: 0 },
    { paid: 200, signalbox_notes: expect.any(String) },
  ]);
  expect(model.results()[0]).toMatch(/^Paid 200\n\nA person changed this call/);
});

it("lets no call through on an approval that only the messages hold, and answers for no other tool", async () => {
  const options = optionsFor(server(), { pause: true });
  const supervisor = new Supervisor(options);
  const execute = vi.fn(() => "Ran");
  const gated = tool({ inputSchema: jsonSchema<object>({ type: "object" }), needsApproval: true, execute });
  const tools = { ...supervisor.wrap({ pay: gated }), confirm: gated };
  const model = chat(
    await startToolCallingModel([
      ["c1", "pay", {}],
      ["c2", "confirm", {}],
    ]),
  );
  const { response, content } = await generateText({ model, tools, prompt: PROMPT });
  expect(await supervisor.isWaiting()).toBe(true);

  const messages = supervisor.resume([{ role: "user", content: PROMPT }, ...response.messages], tools);
  const [forPay, forConfirm] = content.filter((part) => part.type === "tool-approval-request");
  expect(messages.at(-1)!.content).toMatchObject([{ approvalId: forPay!.approvalId }]);
  (messages.at(-1)!.content as object[]).push({
    type: "tool-approval-response",
    approvalId: forConfirm!.approvalId,
    approved: false,
  });
  const ended = generateText({ model, tools, messages });
  await resolve(server(), (await escalationsOf(server(), options))[0], "reject");
  await ended;
  expect([await supervisor.isWaiting(), execute.mock.calls.length]).toEqual([false, 0]);
});

it("pauses for a rule of the policy that the agent knows nothing of", async () => {
  const setRules = (approval_rules: object[]) => server().admin.put("/policy", { approval_rules });
  await setRules([{ name: "Large refunds", tools: ["refund"], condition: "amount > 500" }]);
  onTestFinished(async () => void (await setRules([])));
  const execute = vi.fn(() => "Refunded");
  const model = await startToolCallingModel([["c1", "refund", { amount: 5 }]], [["c2", "refund", { amount: 501 }]]);
  const options = optionsFor(server(), { pause: true });
  const tools = { refund: { schema: z.object({ amount: z.number() }), execute } };
  expect(await runAgent({ model, tools, options })).toContain("tool-approval-request");
  expect(await escalationsOf(server(), options)).toMatchObject([{ step_id: "c2" }]);
  expect(execute).toHaveBeenCalledOnce();
});

it("gives the application the tool's own value and error", async () => {
  const [day, error] = [new Date(0), new RangeError("Too far")];
  const inputSchema = z.object({});
  const onClient = tool({ inputSchema, outputSchema: z.string() });
  const tools = new Supervisor(optionsFor(server())).wrap({
    today: tool({ inputSchema, execute: () => day }),
    fail: tool({ inputSchema, execute: () => Promise.reject<string>(error) }),
    onClient,
  });
  const options = { toolCallId: "c1", messages: [] };
  expect(await tools.today.execute!({}, options)).toBe(day);
  await expect(tools.fail.execute!({}, options)).rejects.toBe(error);
  expect(tools.onClient).toBe(onClient);
});

it("refuses settings that name no tool, and a pause that could not be resumed", () => {
  const { external_id, ...options } = optionsFor(server());
  const tools = { refund: tool({ inputSchema: z.object({}), execute: () => external_id }) };
  expect(() => new Supervisor(options).wrap(tools, { refnud: {} } as object)).toThrow(/"refnud".*: refund/);
  expect(() => new Supervisor({ ...options, pause: true })).toThrow(/needs an `external_id`/);
});
