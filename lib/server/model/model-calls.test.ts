import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { limitModelCalls } from "./model-calls";

test("calls past the limit wait, the urgent go first, and one that is aborted is never made", async () => {
  const inTurn = limitModelCalls(2, null);
  const started = new Map<string, (completion: any) => void>();
  const ask = (name: string, priority = 0, signal?: AbortSignal) =>
    inTurn({ name, complete: () => new Promise((resolve) => started.set(name, resolve)) }, priority).complete({
      messages: [],
      signal,
    });
  const leaving = new AbortController();
  const calls = [ask("first"), ask("second"), ask("report", -3), ask("left", 0, leaving.signal), ask("patch")];
  await tick();
  expect([...started.keys()]).toEqual(["first", "second"]);

  leaving.abort();
  await expect(calls[3]).rejects.toMatchObject({ name: "AbortError" });
  started.get("first")!({ reply: "Done" });
  expect(await calls[0]).toEqual({ reply: "Done" });
  await tick();
  expect([...started.keys()]).toEqual(["first", "second", "patch"]);
});
