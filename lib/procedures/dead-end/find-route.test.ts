import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scriptedCall, sections } from "../../../test/support/language-kit";
import { TestRun } from "../../../test/support/run-kit";
import { findRouteWithModel } from ".";

const prompt = readFileSync("prompts/dead-end.md", "utf8");
const replies = [...prompt.matchAll(/^Reply: (.*)$/gm)].map((match) => JSON.parse(match[1]!));

function stuck(plan, message) {
  const run = new TestRun(plan);
  run.hasModel = true;
  run.fail(run.next()[0], { message, retryable: false });
  return run;
}

function exampleRun(index: number, more = {}) {
  const [point] = sections(prompt, "decision_points")[index];
  const dormant = (point.untried_branches ?? []).map(({ name, steps: [{ calls, args }] }) => ({
    id: name,
    branch: name,
    tool: calls,
    args,
  }));
  const steps = [...sections(prompt, "steps")[index], ...dormant];
  const plan = { ...sections(prompt, "run")[index], tools: sections(prompt, "tools")[index], steps, ...more };
  return stuck(plan, sections(prompt, "dead_end")[index].reason);
}

async function ask(run: TestRun, ...scripted) {
  const { endpoint, call, codes } = await scriptedCall();
  endpoint.reply("dead-end", ...scripted.map((json) => ({ json })));
  const draft = await findRouteWithModel({ ...call, run: run.run, recovery: run.recovery });
  return {
    draft,
    codes: codes(),
    ways: endpoint.requests[0]!.body.response_format.json_schema.schema.properties.way_on.anyOf.map(
      ({ properties }) => properties,
    ),
    sent: endpoint.requests.map(({ text, input }) => text.slice(text.lastIndexOf(input))),
  };
}

const [PERSON, CORRECTED, NEW, UNTRIED] = [0, 1, 2, 3];
const route = (dead_end_detected, backtrack_target_step_id, alternative_branch_id, tool_name, args = {}) => ({
  dead_end_detected,
  backtrack_target_step_id,
  alternative_branch_id,
  next_action: { tool_name, arguments: args },
});

test.each([
  [PERSON, route(true, null, null, null)],
  [CORRECTED, route(false, null, null, "query", { table: "tickets" })],
  [NEW, route(true, "method", "label", "read_label", { photo: "p9" })],
  [UNTRIED, route(true, "source", "almanac", null)],
])("the prompt's example %i is what the model would see, and passes", async (index, expected) => {
  const { draft, codes, sent } = await ask(exampleRun(index), replies[index]);
  for (const name of ["run", "decision_points", "dead_end"])
    expect(sections(sent[0]!, name)).toEqual([sections(prompt, name)[index]]);
  expect([codes, draft]).toMatchObject([[""], { route: expected }]);
});

test("a route that the validator refuses is asked for again with the reason, once", async () => {
  const wrong = { ...replies[NEW], way_on: { ...replies[NEW].way_on, decision_point: "scan" } };
  const mended = await ask(exampleRun(NEW), wrong, replies[NEW]);
  expect([mended.codes, mended.sent[1]]).toEqual([
    ["invalid_target", ""],
    expect.stringContaining("no decision point above"),
  ]);
  const failed = await ask(exampleRun(NEW), wrong, wrong, replies[NEW]);
  expect([failed.codes.length, failed.draft]).toEqual([2, { problem: expect.stringContaining("2 tries") }]);
});

test("only untried branches are offered, and the live one is refused", async () => {
  const live = { ...replies[UNTRIED], way_on: { take: "untried_branch", branch: "feed" } };
  const { codes, sent, ways } = await ask(exampleRun(UNTRIED), live, replies[UNTRIED]);
  expect([codes, sent[1]]).toEqual([["unknown_branch", ""], expect.stringMatching(/There are: .*hourly.*almanac/)]);
  expect(ways[0].branch.enum).toEqual(["hourly", "almanac"]);
  const none = await ask(exampleRun(NEW), replies[NEW]);
  expect(none.ways.flatMap(({ take }) => take.enum)).toEqual(["corrected_call", "new_branch", "person"]);
});

test("a secret is not sent, and its mask cannot come back as an argument", async () => {
  const steps = [
    { id: "how", branches: ["sql"] },
    { id: "count", tool: "query", args: { api_key: "test-secret-123" }, branch: "sql" },
  ];
  const masked = {
    ...replies[CORRECTED],
    way_on: { take: "corrected_call", tool_name: "query", arguments: { api_key: "[masked]", n: 1 } },
  };
  const { codes, sent } = await ask(exampleRun(CORRECTED, { steps }), masked, masked);
  expect([codes[0], sent[0]!.includes("test-secret-123")]).toEqual(["hidden_value", false]);
});

test("the prompt for 5,000 steps stays small", async () => {
  const others = Array.from({ length: 5000 }, (_, n) => ({
    id: `s${n}`,
    tool: "look",
    args: { n },
    branch: n % 2 ? "a" : "b",
    depends_on: ["first"],
  }));
  const steps = [
    { id: "p", branches: ["a", "b"] },
    { id: "first", tool: "look", branch: "a" },
    ...others.map((step) => (step.branch === "b" ? { ...step, depends_on: [] } : step)),
  ];
  const { sent } = await ask(stuck({ steps }, "Gone"), replies[PERSON]);
  expect(sent[0]!.length).toBeLessThan(16_000);
});
