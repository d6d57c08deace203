import { describe, expect, test } from "vitest";
import { answers, asks, read, readRun, user } from "../../../test/support/traces";

const CALL = { id: "c1", call_id: "c1", tool: "find_train", args: { train: "1A23" }, output: "On time" };

describe("OpenAI chat", () => {
  test("gives the goal, the tools, the calls and the conversation without results", async () => {
    const messages = [
      { role: "developer", content: "Be brief" },
      user([{ type: "text", text: "Where is 1A23?" }]),
      asks("c1", "find_train", CALL.args),
    ];
    const tools = [
      { type: "function", function: { name: "find_train", parameters: { type: "object" } } },
      { type: "x" },
    ];
    expect(await readRun({ tools, messages: [...messages, answers("c1", "On time")] })).toEqual({
      name: "run 1",
      format: "openai-chat",
      line: 1,
      goal: "Where is 1A23?",
      tools: [{ name: "find_train", effect: "write", idempotent: false, input_schema: { type: "object" } }],
      messages: [{ role: "system", content: "Be brief" }, user("Where is 1A23?"), { ...messages[2], content: "" }],
      calls: [CALL],
    });
  });

  test("reads the older function_call, which has no ids", async () => {
    const run = await readRun([
      { role: "assistant", function_call: { name: "find_train", arguments: '{"train": "1A23"}' } },
      { role: "function", name: "find_train", content: "On time" },
    ]);
    expect(run.calls).toEqual([{ ...CALL, id: "call_1", call_id: "call_1" }]);
    expect(run.goal).toBe("Imported trace: run 1");
  });

  test.each([
    ['{"train": "1A', { input: '{"train": "1A' }],
    ["[1]", { input: [1] }],
    ["", {}],
    [`${"[".repeat(20_000)}${"]".repeat(20_000)}`, { input: `${"[".repeat(20_000)}${"]".repeat(20_000)}` }],
  ])("keeps arguments that are no JSON object (%#)", async (text, args) => {
    expect((await readRun([asks("c1", "find_train", text)])).calls[0]?.args).toEqual(args);
  });

  test("reads calls and results under roles that it does not know, and a status however it is written", async () => {
    const result = { ...answers("c1", "No such train"), role: "environment", status: " ERROR" };
    const { calls } = await readRun([{ ...asks("c1", "find_train"), role: "planner" }, result]);
    expect(calls).toMatchObject([{ tool: "find_train", error: "No such train" }]);
  });

  test("tells an output that is missing from one that is empty, and leaves JSON in a string as it is", async () => {
    const outputs = ["", null, '{"late": 0}', { late: 0 }];
    const answered = outputs.flatMap((output) => [asks("c", "find_train"), answers("c", output)]);
    const { calls } = await readRun([...answered, asks("last", "find_train")]);
    expect(calls.map(({ output }) => output)).toEqual([...outputs, undefined]);
  });

  test.each([
    { role: "assistant", tool_calls: "find_train" },
    { role: "assistant", tool_calls: ["find_train"] },
    { role: "assistant", content: [{ type: "tool-call", toolName: "find_train" }] },
    { role: "assistant", content: [{ toolUse: { name: "find_train" } }] },
    { role: "assistant", toolCalls: [{ name: "find_train" }] },
    { role: "model", parts: [{ functionCall: { name: "find_train" } }] },
  ])("does not pass over calls that it cannot read (%#)", async (message) => {
    const { runs, damaged } = await read([{ messages: [user("a"), message] }, { messages: [user("b")] }]);
    expect(runs.map(({ goal }) => goal)).toEqual(["b"]);
    expect(damaged).toEqual([{ line: 1, message: expect.stringMatching(/tool.call/) }]);
  });
});

test("Responses items: function, custom, MCP and built-in calls", async () => {
  const run = await readRun([
    { type: "message", role: "user", content: [{ type: "input_text", text: "Where is 1A23?" }] },
    { type: "reasoning", summary: [] },
    { type: "function_call", id: "fc_1", call_id: "c1", name: "find_train", arguments: '{"train":"1A23"}' },
    { type: "function_call_output", call_id: "c1", output: [{ type: "input_text", text: "On time" }] },
    { type: "custom_tool_call", call_id: "c2", name: "sql", input: "select 1" },
    { type: "custom_tool_call_output", call_id: "c2", output: "1" },
    { type: "mcp_call", id: "c3", name: "book", arguments: "{}", output: null, error: "No seats" },
    { type: "apply_patch_call", call_id: "c4", operation: { path: "a.txt" } },
    { type: "apply_patch_call_output", call_id: "c4", status: "failed", output: "No such file" },
  ]);
  expect(run).toMatchObject({ format: "openai-responses", goal: "Where is 1A23?" });
  expect(run.calls).toMatchObject([
    CALL,
    { tool: "sql", args: { input: "select 1" }, output: "1" },
    { tool: "book", output: undefined, error: "No seats" },
    { tool: "apply_patch", args: { path: "a.txt" }, error: "No such file" },
  ]);
});

test("Anthropic messages: results in any order, is_error, and tools that run on its side", async () => {
  const uses = (id: string, type = "tool_use") => ({ type, id, name: "find_train", input: CALL.args });
  const failure = { type: "web_search_tool_result_error", error_code: "unavailable" };
  const run = await readRun([
    user("Where is 1A23?"),
    { role: "assistant", content: [uses("c1"), uses("c2"), uses("c3")] },
    user([
      { type: "tool_result", tool_use_id: "c2", is_error: true, content: "No such train" },
      { type: "tool_result", tool_use_id: "c1", is_error: false, content: [{ type: "text", text: "On time" }] },
      { type: "tool_result", tool_use_id: "c3" },
    ]),
    {
      role: "assistant",
      content: [uses("c4", "server_tool_use"), { type: "web_search_tool_result", tool_use_id: "c4", content: failure }],
    },
  ]);
  expect(run.format).toBe("anthropic");
  expect(run.calls[0]).toEqual(CALL);
  expect(run.calls.slice(1)).toMatchObject([
    { error: "No such train" },
    { output: "" },
    { error: JSON.stringify(failure) },
  ]);
  expect(JSON.stringify(run.messages)).not.toContain("On time");
});

describe("LangChain", () => {
  const CLASSES: Record<string, string> = { human: "HumanMessage", ai: "AIMessageChunk", tool: "ToolMessage" };
  const forms: Record<string, (type: string, fields: object) => object> = {
    dict: (type, fields) => ({ type, ...fields }),
    messages_to_dict: (type, data) => ({ type, data }),
    lc: (type, kwargs) => ({ lc: 1, type: "constructor", id: ["langchain", CLASSES[type]], kwargs }),
  };

  test.each(Object.entries(forms))("reads the %s form", async (_, message) => {
    const run = await readRun([
      message("human", { content: "Where is 1A23?" }),
      message("ai", {
        content: [{ type: "tool_use", id: "c1", name: "find_train", input: CALL.args }],
        tool_calls: [{ id: "c1", name: "find_train", args: CALL.args }],
        invalid_tool_calls: [{ id: "c2", name: "book", args: "{seat" }],
      }),
      message("tool", { tool_call_id: "c1", content: "On time", status: "success" }),
      message("tool", { tool_call_id: "c2", content: "Bad arguments", status: "error" }),
      message("ai", { content: "", tool_calls: [], additional_kwargs: asks("c3", "older") }),
    ]);
    expect(run).toMatchObject({ format: "langchain", goal: "Where is 1A23?" });
    expect(run.calls).toMatchObject([CALL, { args: { input: "{seat" }, error: "Bad arguments" }, { tool: "older" }]);
  });
});
