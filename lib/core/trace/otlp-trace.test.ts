import { expect, test } from "vitest";
import { batch, executes, lines, read, readRun, span } from "../../../test/support/traces";
import { stringifyJson } from "../json";

test("a trace is one run, in order of time, however its spans are spread, repeated or spelled", async () => {
  const second = span("AB12", "02", 2, executes("book", "Booked"));
  const { runs, damaged } = await read(
    lines(
      batch(second, span("cd34", "09", 0, { "http.method": "GET" })),
      { resourceSpans: [] },
      { batches: [{ instrumentationLibrarySpans: [{ spans: [span("ab12", "01", 1, executes("find_train", ""))] }] }] },
      batch(second),
    ),
  );
  expect(damaged).toEqual([]);
  expect(runs).toMatchObject([
    { name: "ab12", format: "otlp", calls: [{ tool: "find_train", output: "" }, { tool: "book" }] },
    { name: "cd34", calls: [] },
  ]);
});

test("structured values keep their types and every digit", async () => {
  const values = [
    { key: "id", value: { intValue: "9223372036854775807" } },
    { key: "seats", value: { arrayValue: { values: [{ intValue: 4 }, { boolValue: false }, {}] } } },
  ];
  const { calls } = await readRun(batch(span("a", "1", 0, executes("book", { kvlistValue: { values } }))));
  expect(stringifyJson(calls[0]?.output)).toBe('{"id":9223372036854775807,"seats":[4,false,null]}');
});

test("a span's status or error.type marks the call as failed, and an absent result stays absent", async () => {
  const exception = { name: "exception", attributes: [{ key: "exception.message", value: { stringValue: "Gone" } }] };
  const { calls } = await readRun(
    batch(
      span("a", "1", 1, executes("t"), { status: { code: 2, message: "Refused" } }),
      span("a", "2", 2, executes("t"), { status: { code: "STATUS_CODE_ERROR" }, events: [exception] }),
      span("a", "3", 3, { ...executes("t"), "error.type": "Timeout" }),
      span("a", "4", 4, executes("t"), { status: { code: 1 } }),
    ),
  );
  expect(calls.map(({ error }) => error)).toEqual(["Refused", "Gone", "Timeout", undefined]);
  expect(calls[3]?.output).toBeUndefined();
});

const asked = [
  { role: "user", parts: [{ type: "text", content: "Where is 1A23?" }] },
  { role: "assistant", parts: [{ type: "tool_call", id: "c1", name: "find_train", arguments: { train: "1A23" } }] },
  { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "On time" }] },
];
const MODEL_SPANS = {
  GenAI: { "gen_ai.input.messages": JSON.stringify(asked), "gen_ai.tool.definitions": '[{"name": "find_train"}]' },
  "older GenAI": {
    "gen_ai.prompt.0.role": "user",
    "gen_ai.prompt.0.content": "Where is 1A23?",
    "gen_ai.prompt.2.role": "assistant",
    "gen_ai.prompt.2.tool_calls.0.id": "c1",
    "gen_ai.prompt.2.tool_calls.0.name": "find_train",
    "gen_ai.prompt.2.tool_calls.0.arguments": '{"train": "1A23"}',
    "gen_ai.prompt.10.role": "tool",
    "gen_ai.prompt.10.tool_call_id": "c1",
    "gen_ai.prompt.10.content": "On time",
    "llm.request.functions.0.name": "find_train",
  },
  OpenInference: {
    "llm.input_messages.0.message.role": "user",
    "llm.input_messages.0.message.contents.0.message_content.text": "Where is 1A23?",
    "llm.input_messages.1.message.role": "assistant",
    "llm.input_messages.1.message.tool_calls.0.tool_call.id": "c1",
    "llm.input_messages.1.message.tool_calls.0.tool_call.function.name": "find_train",
    "llm.input_messages.1.message.tool_calls.0.tool_call.function.arguments": '{"train": "1A23"}',
    "llm.input_messages.2.message.role": "tool",
    "llm.input_messages.2.message.tool_call_id": "c1",
    "llm.input_messages.2.message.content": "On time",
    "llm.tools.0.tool.json_schema": '{"type": "function", "function": {"name": "find_train"}}',
  },
};

test.each(Object.entries(MODEL_SPANS))("%s messages fill in what tool spans lack", async (_, attributes) => {
  const models = [span("a", "2", 2, attributes), span("a", "3", 3, attributes)];
  for (const toolSpans of [[span("a", "1", 1, executes("find_train"))], []]) {
    expect(await readRun(batch(...models, ...toolSpans))).toMatchObject({
      goal: "Where is 1A23?",
      tools: [{ name: "find_train" }],
      calls: [{ id: "c1", tool: "find_train", args: { train: "1A23" }, output: "On time" }],
    });
  }
});

test("a tool span never takes the result of a call with another id", async () => {
  const own = span("a", "1", 3, { ...executes("find_train"), "gen_ai.tool.call.id": "c2" });
  const { calls } = await readRun(batch(span("a", "2", 2, MODEL_SPANS.GenAI), own));
  expect(calls.map(({ id, output }) => [id, output])).toEqual([
    ["c1", "On time"],
    ["c2", undefined],
  ]);
});

test("OpenInference: a call that two libraries recorded is one call, and a ToolMessage is opened", async () => {
  const tool = { "openinference.span.kind": "TOOL", "tool.name": "book", "input.value": '{"seat": 4}' };
  const message = { type: "tool", data: { content: "No seats", tool_call_id: "c7", status: "error" } };
  const run = await readRun(
    batch(
      span("a", "3", 1, { ...tool, "output.value": JSON.stringify(message) }, { parentSpanId: "2" }),
      span("a", "2", 1, tool, { parentSpanId: "1" }),
      span("a", "1", 0, { "openinference.span.kind": "AGENT", "input.value": "Book a seat" }),
    ),
  );
  expect(run.goal).toBe("Book a seat");
  expect(run.calls).toMatchObject([{ id: "c7", args: { seat: 4 }, output: "No seats", error: "No seats" }]);
});
