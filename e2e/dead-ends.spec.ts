import { expect } from "@playwright/test";
import { approveAsReviewer, button, changes, expectAccessible, node, rows } from "./support/console";
import { test } from "./support/fixtures";

const twoWays = (effect: string) => ({
  goal: "Settle the claim",
  tools: [
    { name: "look", effect: "read" },
    { name: "act", effect },
  ],
  steps: [
    { id: "way", branches: ["first", "second"] },
    { id: "ask", tool: "look", branch: "first" },
    { id: "settle", tool: "act", args: { amount: 40 }, branch: "second" },
  ],
});

test("a research agent backs out of one dead end alone, of the next with approval, and finishes", async ({
  open,
  example,
}) => {
  const page = await open("operator", "/");
  const agent = await example("research-agent");

  await expect(changes(page)).toContainText("Read the data sheet");
  await expect(rows(page)).toHaveText([/Read an archived copy.*Dead end/]);
  await expect(page.getByRole("definition").filter({ hasText: "the budget of 1 backtrack is spent" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Decision points" })).toContainText(/publishedDead end.*makerProposed/);
  await page.getByText("Earlier backtracks (1)").click();
  await expect(page.getByRole("list", { name: "Backtracks" })).toContainText("is no longer published");
  await expect(page.getByRole("button", { name: /^Approve/ })).toHaveText([/Approve backtrack/]);
  await expectAccessible(page);
  const runPath = await page
    .getByRole("article")
    .getByRole("link", { name: /^Find out how hot/ })
    .getAttribute("href");
  await button(page, "Approve backtrack").click();
  expect(await agent.exitCode).toBe(0);
  expect(agent.read("research.md")).toContain("Source: the maker's data sheet");

  await page.goto(new URL(runPath!.split("?")[0]!, page.url()).href);
  await expect(node(page, "Write the answer, Succeeded")).toBeVisible();
  await expect(node(page, /Read the report, Dead end: .*no longer published/)).toBeVisible();
  await expect(page.getByText("published: dead end")).toBeVisible();
  await expect(page.getByText("maker: taken")).toBeVisible();
  await expect(page.getByText("1 of 2 ended alternatives worked")).toBeVisible();
  await expect(page.getByRole("list", { name: "Backtracks" }).getByRole("listitem")).toHaveText([
    /Failed too.*archived.*Lesson.*By rules/,
    /Worked.*maker/,
  ]);
  await expectAccessible(page);
});

test("a backtrack to a payment is one item for a reviewer, who confirms that payment @extra", async ({
  open,
  startRun,
}) => {
  const run = await startRun({ ...twoWays("financial"), max_backtracks: 0 });
  await run.report((await run.next())[0], { ok: false, error: { message: "410 Gone", retryable: false } });
  const operator = await open("operator", "/");
  await expect(changes(operator)).toBeVisible();
  await expect(operator.getByText("This backtrack is high risk")).toBeVisible();
  await expect(button(operator, "Approve backtrack")).toHaveCount(0);

  const reviewer = await open("reviewer", "/review");
  await expect(rows(reviewer)).toHaveText([/Dead end/]);
  await button(reviewer, "Approve backtrack").click();
  await expect(reviewer.getByRole("dialog").getByRole("list", { name: "Arguments" })).toHaveText("amount40");
  await button(reviewer, "Cancel").click();
  await approveAsReviewer(reviewer, "Approve backtrack");
  expect(await run.next()).toMatchObject([{ step_id: "settle" }]);
});

test("an operator takes another branch at a decision point @extra", async ({ open, startRun }) => {
  const run = await startRun(twoWays("write"));
  const page = await open("operator", `/runs/${run.id}?step=way`);
  await expect(page.getByRole("list", { name: "Branches" })).toContainText(/firstLive.*secondNot tried/);
  await expectAccessible(page);
  await button(page, "Take this branch").click();
  await button(page, "Show the diff").click();
  await button(page, "Approve patch").click();
  await expect(page.getByText("first: left")).toBeVisible();
  expect(await run.next()).toMatchObject([{ step_id: "settle" }]);
});

test("at the dead end of an open run, the operator's words reach the agent @extra", async ({
  open,
  startRun,
  signalbox,
}) => {
  const { agent } = signalbox;
  const { id } = await startRun({ goal: "Find the owner", open: true, tools: [{ name: "look", effect: "read" }] });
  await agent.post(`/runs/${id}/calls`, { call_id: "one", tool: "look" });
  const run = (await agent.get(`/runs/${id}`)).body;
  await agent.post(`/runs/${id}/dead-end`, { step_id: run.steps[0].id, reason: "The register is closed" });

  const page = await open("operator", "/");
  await expect(node(page, "look, Dead end: The register is closed")).toBeVisible();
  await expect(button(page, "Dismiss")).toBeVisible();
  await button(page, "Guide the agent").click();
  await page.getByRole("textbox", { name: "Answer" }).fill("Ask the land registry");
  await button(page.getByRole("dialog"), "Guide the agent").click();
  await expect(page.getByText("Agent guided").first()).toBeVisible();
  expect((await agent.get(`/runs/${id}`)).body.guidance).toMatchObject([{ text: "Ask the land registry" }]);
});
