import { expect, test } from "vitest";
import { answers, asks, chatRun, read, readRun, user } from "../../../test/support/traces";

const { messages } = chatRun("1A23");
const reply = asks("c2", "book");
const replyItems = [{ type: "function_call", call_id: "c2", name: "book", arguments: "{}" }];
const toolsOf = async (file: object) => (await read(file)).runs.map(({ calls }) => calls.map(({ tool }) => tool));

test.each([
  ["under any keys", { export: { data: { history: messages } }, owner: { role: "user", name: "ada" } }],
  ["as JSON in a string", { messages: JSON.stringify(messages) }],
  ["each in a wrapper", { events: messages.map((message) => ({ at: 1, message })) }],
  ["beside a copy of the last", { messages, last_message: messages[2] }],
  ["in both a graph's input and its output", { input: { messages: [messages[0]] }, output: { messages } }],
])("finds one run in messages %s", async (_, file) => {
  expect(await toolsOf(file)).toEqual([["find_train"]]);
});

test.each([
  ["chat", { request: { messages }, response: { choices: [{ message: reply }, { message: asks("c3", "other") }] } }],
  ["chat, flat", { messages, choices: [{ message: reply }] }],
  ["Responses", { input: messages, output: replyItems }],
  ["a single message", { request: { messages }, response: reply }],
])("joins a request with its response: %s", async (_, file) => {
  expect(await toolsOf(file)).toEqual([["find_train", "book"]]);
});

test("a Responses request may be a bare string", async () => {
  const run = await readRun({
    request: { input: "Book it", tools: [{ name: "book" }] },
    response: { output: replyItems },
  });
  expect(run).toMatchObject({ goal: "Book it", tools: [{ name: "book" }], calls: [{ tool: "book" }] });
});

test.each([
  ["a list in a wrapper", { id: "all", results: [chatRun("a"), chatRun("b")] }],
  ["a map", { first: chatRun("a"), second: chatRun("b") }],
  ["rows that name their session", messages.flatMap((row) => ["a", "b"].map((session_id) => ({ ...row, session_id })))],
])("finds each run of %s", async (_, file) => {
  const { runs } = await read(file);
  expect(runs.map(({ name, calls }) => [name, calls.length, calls[0]?.output])).toEqual([
    ["a", 1, "On time"],
    ["b", 1, "On time"],
  ]);
});

test("a run with no calls, or no messages, keeps its place", async () => {
  expect(await toolsOf([{ messages: [user("Hello")] }, { messages: [] }, chatRun("a")])).toEqual([
    [],
    [],
    ["find_train"],
  ]);
});

test("messages inside a tool's output are data", async () => {
  expect(await toolsOf([asks("c1", "load_chat"), answers("c1", { messages })])).toEqual([["load_chat"]]);
});
