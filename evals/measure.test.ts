import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { stringifyJson } from "../lib/core/json";
import { startScriptedModel } from "../test/support/scripted-model";
import { readCases } from "./case";
import { measure } from "./measure";
import { METHODS } from "./procedures/procedure";
import { StoredReplies } from "./stored-replies";
import { describeMisses, summarise } from "./summary";

const folder = mkdtempSync(join(tmpdir(), "signalbox-eval-"));
afterAll(() => rmSync(folder, { recursive: true }));

const override = (id: string, instruction: string, more = {}) => ({
  id,
  procedure: "patch",
  kind: "terse",
  plan: "exchange-rate",
  type: "STEP_REJECTION",
  instruction,
  expect: { drop: ["save"] },
  ...more,
});
const dropping = { json: { patch_operations: [{ operation: "DELETE", target_step_id: "save" }] } };

async function setUp(written: object[]) {
  const endpoint = await startScriptedModel();
  onTestFinished(() => endpoint.close());
  const own = mkdtempSync(join(folder, "run-"));
  const [casesFile, repliesFile] = [join(own, "cases.jsonl"), join(own, "replies.jsonl")];
  writeFileSync(casesFile, written.map((item) => stringifyJson(item)).join("\n"));
  const cases = await readCases([casesFile]);
  const run = async (more = {}, name = "scripted") => {
    const model = { name, baseUrl: endpoint.baseUrl, timeoutMs: 20_000 };
    const replies = new StoredReplies(repliesFile);
    const measured = await measure({ cases, methods: ["model"], plans: own, model, replies, progress() {}, ...more });
    return { ...measured, text: summarise(measured.results).join("\n") };
  };
  return { endpoint, run, repliesFile };
}

it("measures each procedure by each method, and holds the patches against the baseline", async () => {
  const own = await readCases([]);
  const failed = { api_rate: [{ kind: "auth", message: "The key has expired" }] };
  const { endpoint, run } = await setUp([
    override("p", "nothing goes in the sheet"),
    {
      id: "r",
      procedure: "report",
      kind: "refused",
      plan: "exchange-rate",
      failed,
      step_id: "api_rate",
      expect: { cause: ["expired"], advice: ["renew"] },
    },
    ...own.filter(({ id }) => ["backtrack-07", "check-09"].includes(id)),
  ]);
  const report = (error_summary) => ({
    json: {
      error_summary,
      state_at_failure: "Waiting",
      blocking_issue: "It expired",
      recommended_human_action: "Renew it",
      urgency: "LOW",
    },
  });
  const route = {
    lessons_from_dead_end: "",
    way_on: { take: "untried_branch", branch: "market" },
    rationale: "Another host",
    confidence: "high",
  };
  const evidence = [{ path: "/city", quote: "Lima", note: "Another city" }];
  const verdict = { step_id: "step", evidence, status: "failure", recoverable: true, recommended_action: "retry" };
  const wholeStep = { id: "save", tool: "write_cell", args: { cell: "x".repeat(300), value: 1 } };
  endpoint.reply("plan-patch", { text: "Hm" }, dropping);
  endpoint.reply("", {
    json: { patch_operations: [{ operation: "MODIFY", target_step_id: "save", new_step_definition: wholeStep }] },
  });
  endpoint.reply("escalation-report", report("It got a 503"), report("It was refused"));
  endpoint.reply("report-judge", { json: { unsupported: ["Waiting"] } });
  endpoint.reply("dead-end", { json: route });
  endpoint.reply("output-check", { json: { steps: [verdict], summary: "Wrong city" } });

  const { results, problems, text } = await run({ methods: METHODS, judge: "stronger" });
  expect(problems).toEqual([]);
  expect(results.map(({ method, outcome, replies }) => `${method} ${outcome} ${replies.length}`).join()).toBe(
    "rules asked 0,rules right 0,rules wrong 0,rules wrong 0,model right 2,model right 2,model right 1,model right 1,baseline wrong 1",
  );
  expect(results[5]!.counts).toEqual({ "invented, by code": true, "invented, by judge": true, "not judged": false });
  expect(results[8]!.counts).toMatchObject({ "wrong impact": true });
  expect(endpoint.requests.find(({ schema }) => schema === "report-judge")!.body.model).toBe("stronger");
  expect(text).toMatch(/model +all +1 +1 +0 +0 +0 +1 +0 +0 +1\.000 +1\.000 +1\.0 /);
  expect(text).toMatch(/1 right and the baseline 0\..*: met\.\n.*At most half: met\./);
  expect(describeMisses(results).at(-1)).toContain("step save differs");
});

it("stops when the endpoint fails, and then asks only for what it lacks, for each model", async () => {
  const { endpoint, run, repliesFile } = await setUp(
    ["one", "two", "three"].map((id) => override(id, `Sentence ${id}`)),
  );
  endpoint.reply("plan-patch", dropping, { status: 401, error: { message: "No" } });
  const first = await run();
  expect(first.results).toHaveLength(1);
  expect(first.problems).toEqual([expect.stringContaining("OPENAI_API_KEY"), expect.stringContaining("2 of 3")]);

  appendFileSync(repliesFile, '\n{"key":"half a li');
  endpoint.always("plan-patch", dropping);
  expect([(await run({ stored: true })).results.length, endpoint.requests.length]).toEqual([1, 2]);
  const second = await run();
  expect([second.results.length, second.problems, endpoint.requests.length]).toEqual([3, [], 4]);
  expect([(await run()).text, endpoint.requests.length]).toEqual([second.text, 4]);
  await run({}, "another");
  expect(endpoint.requests).toHaveLength(7);
});

it("says which cases it cannot use, and measures the others", async () => {
  const { run } = await setUp([
    override("absent", "skip save", { plan: "tau-retail-0" }),
    override("stray", "skip save", { done: ["nowhere"] }),
    override("fine", "skip save"),
  ]);
  const { results, problems } = await run({ methods: ["rules"] });
  expect(results).toMatchObject([{ outcome: "right" }]);
  expect(problems).toEqual([expect.stringMatching(/1 case.*--plans/), 'stray, rules: The plan has no step "nowhere"']);
  await expect(setUp([override("a", "x"), { procedure: "patch" }])).rejects.toThrow("cases.jsonl, line 2");
});
