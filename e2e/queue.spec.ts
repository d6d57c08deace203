import { expect } from "@playwright/test";
import { approveAsReviewer, button, changes, expectAccessible, rows, say } from "./support/console";
import { gated, test } from "./support/fixtures";
import { gatedCall, pane } from "./support/queue";

test("a held or doubled key decides one item, although the next opens by itself", async ({ open, startRun }) => {
  const runs = [];
  for (const number of [1, 2, 3, 4, 5]) runs.push(await startRun(gatedCall(`job_${number}`, `Job ${number}`)));
  const page = await open("operator", "/");
  const detail = page.getByRole("article");
  await expect(rows(page)).toHaveCount(5);

  await expect(button(page, "Approve call")).toBeEnabled();
  await page.keyboard.down("a");
  await expect(detail).toContainText("Job 2");
  await expect(button(page, "Approve call")).toBeEnabled();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("a");
  await page.keyboard.up("a");

  // The second press lands at the worst moment: as soon as the next item is drawn.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector("article")?.textContent.includes("Job 3")) return;
      observer.disconnect();
      setTimeout(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true })), 50);
    }).observe(document.body, { childList: true, subtree: true });
  });
  await page.keyboard.press("a");
  await expect(detail).toContainText("Job 3");
  await expect(button(page, "Approve call")).toBeEnabled();
  await page.keyboard.press("j");
  await expect(detail).toContainText("Job 4");
  await page.reload();
  await expect(detail).toContainText("Job 4");
  await expect(button(page, "Approve call")).toBeEnabled();

  const statuses = await Promise.all(runs.map(async (run) => (await run.step("act")).status));
  expect(statuses).toEqual(["pending", "pending", ...Array(3).fill("awaiting_approval")]);
});

test("typing triggers no key, and keeps its focus and text through an arrival", async ({
  open,
  startRun,
  signalbox,
}) => {
  const first = await startRun(gated("First job"));
  const page = await open("operator", "/");
  await expect(button(page, "Approve call")).toBeEnabled();
  await page.keyboard.press("i");
  await page.keyboard.type("ask jack ");
  await startRun({ ...gatedCall("pay", "Urgent job", {}, "financial"), risk_level: "high" });
  await expect(rows(page)).toHaveText([/Urgent job/, /First job/]);
  await page.keyboard.type("about tax");
  const box = page.getByRole("textbox", { name: /^Say what/ });
  await expect(box).toHaveValue("ask jack about tax");

  await rows(page).first().click();
  await expect(box).toHaveValue("");
  await rows(page).last().click();
  await expect(box).toHaveValue("ask jack about tax");
  expect((await first.step("act")).status).toBe("awaiting_approval");

  // The rest of a sentence triggers nothing either, when someone else resolves the item and its box goes.
  await box.evaluate((field) => {
    const type = (target: Element, key: string) =>
      target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    new MutationObserver((_, observer) => {
      if (field.isConnected) return;
      observer.disconnect();
      type(document.body, "f");
    }).observe(document.body, { childList: true, subtree: true });
    setInterval(() => field.isConnected && type(field, "o"), 20);
  });
  await signalbox.colleague.post(`/runs/${first.id}/abort`, {});
  await expect(pane(page)).toContainText("Closed as the run ended");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("a sentence that is not understood gets a question, which is answered in place @extra", async ({
  open,
  startRun,
}) => {
  const run = await startRun(gated("Order paper", "write", { boxes: 100 }));
  const page = await open("operator", "/");
  await expect(page.getByText("No model is set")).toBeVisible();
  await say(page, "hmm, that seems like rather a lot");
  await expect(rows(page).filter({ hasText: "Needs an answer" })).toBeVisible();
  await say(page, "set boxes to 40", /^Answer the question/);
  await expect(changes(page)).toContainText(/Before: 100.*After: 40/);
  await button(page, "Approve patch").click();
  await expect.poll(async () => (await run.step("act")).args).toEqual({ boxes: 40 });
});

test("an operator sees the note with which a reviewer rejects their patch @extra", async ({ open, startRun }) => {
  await startRun(gated("Pay the invoice", "financial", { amount: 100 }));
  const operator = await open("operator", "/");
  await say(operator, "set amount to 900");
  const reviewer = await open("reviewer", "/review");
  await rows(reviewer).filter({ hasText: "High risk" }).click();
  await button(reviewer, "Reject patch").click();
  await reviewer.getByLabel("Reason").fill("The invoice says 100");
  await button(reviewer.getByRole("dialog"), "Reject patch").click();
  await expect(operator.getByRole("article")).toContainText(/rejected by reviewer@example.com.*The invoice says 100/);
});

test("a stale patch says what changed, and can be checked again", async ({ open, startRun, signalbox }) => {
  const run = await startRun({
    goal: "Pay",
    tools: [{ name: "pay", effect: "financial" }],
    steps: [{ id: "pay", tool: "pay" }],
  });
  const [task] = await run.next();
  const operations = [
    {
      operation: "MODIFY",
      target_step_id: "pay",
      rollback: true,
      new_step_definition: { tool: "pay", args: { amount: 1 } },
    },
  ];
  await signalbox.colleague.post(`/runs/${run.id}/overrides`, { type: "REDIRECTION", operations });
  const page = await open("reviewer", "/review");
  await expect(changes(page)).toContainText("Left to finish");
  await run.report(task, { ok: true, output: "paid" });
  await expect(page.getByRole("article")).toContainText('"pay" went from running to succeeded');
  await button(page, "Check it again").click();
  await approveAsReviewer(page);
  expect((await run.step("pay")).args).toEqual({ amount: 1 });
});

test("on a phone, a long argument is read to its end, with markup as text and hidden characters shown", async ({
  open,
  startRun,
}) => {
  const command = `${"x".repeat(5000)} && remove <b>all</b>\u202e`;
  const run = await startRun(gated("Clean up", "delete", { command }));
  const page = await open("reviewer", "/runs");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("link", { name: "Review 1" }).click();
  await rows(page).click();
  await expect(page.getByRole("list", { name: "Arguments" })).toContainText(command.replace("\u202e", "U+202E"));
  await expect(page.getByText("U+202E")).not.toBeInViewport();
  await expect(async () => {
    await page.keyboard.press("Shift+J");
    await expect(page.getByText("U+202E")).toBeInViewport({ ratio: 1, timeout: 100 });
  }).toPass({ intervals: [0], timeout: 20_000 });
  expect(await page.getByRole("article").evaluate((pane) => pane.scrollWidth)).toBe(360);
  await expectAccessible(page);
  await approveAsReviewer(page, "Approve call");
  expect(await run.next()).toMatchObject([{ args: { command } }]);
});

test("a filled-in argument shows with its source, and an approval lapses when that changes", async ({
  open,
  startRun,
  signalbox,
}) => {
  const run = await startRun({
    goal: "Credit the order",
    tools: [{ name: "get_order", effect: "read" }, { name: "give_credit" }],
    steps: [
      { id: "order", tool: "get_order" },
      {
        id: "credit",
        tool: "give_credit",
        args: { amount: { $from: "order", path: "/total" } },
        requires_approval: true,
      },
    ],
  });
  await run.report((await run.next())[0], { ok: true, output: { total: 40 } });
  const page = await open("operator", "/");
  const shown = pane(page).getByRole("list", { name: "Arguments" });
  await expect(shown).toHaveText("amount40from order /total");
  await button(page, "Approve call").click();
  await expect(page.getByText("Nothing needs a person")).toBeVisible();

  const operations = [{ operation: "RETRY", target_step_id: "order", rollback: true }];
  const { id, digest } = (
    await signalbox.colleague.post(`/runs/${run.id}/overrides`, { type: "REDIRECTION", operations })
  ).body;
  const reviewer = await open("reviewer", `/?patch=${id}`);
  await expect(changes(reviewer)).toContainText("Runs again");
  expect(
    (
      await reviewer.request.post(`${signalbox.url}/api/v1/patches/${id}/approve`, {
        data: { digest },
        headers: { origin: signalbox.url },
      })
    ).status(),
  ).toBe(200);
  await expect(pane(reviewer)).toContainText("Patch approved by reviewer");
  await run.report((await run.next())[0], { ok: true, output: { total: 400 } });
  await rows(page).filter({ hasText: "Needs approval" }).click();
  await expect(shown).toHaveText("amount400from order /total");
  expect(await run.next()).toEqual([]);
});

test("an answer keeps its schema's limits, and reaches the agent as a number", async ({
  open,
  startRun,
  signalbox: { agent },
}) => {
  const run = await startRun({ goal: "Book seats", open: true });
  const asked = await agent.post(`/runs/${run.id}/questions`, {
    question: "How many?",
    answer_schema: { type: "integer", minimum: 3 },
  });
  const page = await open("operator", "/");
  await button(page, "Answer").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox", { name: "Answer" }).fill("2");
  await button(dialog, "Answer").click();
  await expect(dialog.getByRole("alert")).toHaveText("Enter 3 or more.");
  await dialog.getByRole("textbox", { name: "Answer" }).fill("4");
  await button(dialog, "Answer").click();
  await expect(page.getByText("Nothing needs a person")).toBeVisible();
  expect((await agent.get(`/escalations/${asked.body.id}`)).body.answer).toBe(4);
});
