import { expect, test } from "vitest";
import { answers, asks, readRun } from "../../../test/support/traces";
import { name } from "../fields";

test("a result belongs to the latest call with its id, and each call gets an id of its own", async () => {
  const { calls } = await readRun([asks("c", "a"), asks("c#2", "b"), asks("c", "c"), answers("c", "third")]);
  expect(calls.map(({ id, call_id, output }) => [id, call_id, output])).toEqual([
    ["c", "c", undefined],
    ["c#2", "c#2", undefined],
    ["c#3", "c", "third"],
  ]);
});

test.each(["same", ""])("calls of one message that share the id %j are answered in order", async (id) => {
  const both = { role: "assistant", tool_calls: [...asks(id, "a").tool_calls, ...asks(id, "b").tool_calls] };
  const { calls } = await readRun([both, answers(id, "first"), answers(id, "second")]);
  expect(calls.map(({ tool, output }) => `${tool} ${output}`)).toEqual(["a first", "b second"]);
});

test("a result whose call is gone is kept, and is given to no other call", async () => {
  const { calls } = await readRun([asks("c1", "a"), answers("trimmed", "Error: no")]);
  expect(calls).toMatchObject([{ output: undefined }, { id: "trimmed", tool: "unnamed tool", output: "Error: no" }]);
});

test("names and ids are valid whatever the trace holds", async () => {
  const odd = ["\0\x1b[2J", "\ud800", "x".repeat(900), "x".repeat(901), ""];
  const run = await readRun({ id: odd[0], messages: odd.flatMap((text) => [asks(text, text), answers(text, text)]) });
  for (const text of [run.name, ...run.calls.flatMap(({ id, call_id, tool }) => [id, call_id, tool])]) name.parse(text);
  expect(new Set(run.calls.map(({ id }) => id)).size).toBe(odd.length);
  expect(run.calls.map(({ output }) => output)).toEqual(odd);
});
