import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { evaluateChecks } from "./checks";

let folder: string;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "signalbox-eval-"));
});
afterEach(() => rm(folder, { recursive: true }));

async function write(calls: [output: string, label: string][], run = 0) {
  const messages = calls.flatMap(([content], index) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${index}`, type: "function", function: { name: "get", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: `c${index}`, content },
  ]);
  const labels = calls.map(([, label], call) => JSON.stringify({ file: "a.json", run, call, label, kind: "any" }));
  await writeFile(join(folder, "a.json"), JSON.stringify({ messages }));
  await writeFile(join(folder, "labels.jsonl"), labels.join("\n"));
}

it("scores the rules and the baselines, leaves unclear calls out, and names a missed target", async () => {
  await write([
    ["Error: locked", "failed"],
    ["[]", "failed"],
    ["An answer to another question", "failed"],
    ["A margin of error is normal", "ok"],
    ["[]", "unclear"],
  ]);
  const report = await evaluateChecks(folder, { misses: true });
  expect(report).toMatch(/all \(4\) +rules +1\.000 +0\.667 +2 +0 +1/);
  expect(report).toMatch(/all \(4\) +the word "error" +0\.500 +0\.333/);
  expect(report).toContain("precision 0.95 met, recall 0.90 MISSED");
  expect(report).toContain("a.json run 0 call 2, get: failed");
});

it("says what is wrong when the labels are absent, or name no call", async () => {
  await expect(evaluateChecks(folder, {})).rejects.toThrow("npm run eval -- checks FOLDER");
  await write([["1", "ok"]], 5);
  await expect(evaluateChecks(folder, {})).rejects.toThrow("a.json run 5 call 0");
});
