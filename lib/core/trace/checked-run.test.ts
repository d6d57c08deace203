import { expect, test } from "vitest";
import { answers, asks, readRun } from "../../../test/support/traces";
import { checkedRunOf } from "./checked-run";

test("steps carry the trace's own tools, and read the calls whose values they used", async () => {
  const run = await readRun({
    tools: [{ name: "find_train", annotations: { readOnlyHint: true } }],
    messages: [asks("c1", "find_train"), answers("c1", '{"id": "TR-88213"}'), asks("c2", "book", { id: "TR-88213" })],
  });
  expect(checkedRunOf(run).steps).toMatchObject([
    { id: "c1", tool: { effect: "read" }, reads: [] },
    { id: "c2", tool: { name: "book", effect: "write", idempotent: false }, output: undefined, reads: ["c1"] },
  ]);
});
