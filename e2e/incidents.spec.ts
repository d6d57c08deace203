import { expect } from "@playwright/test";
import { button, changes, expectAccessible, rows, say } from "./support/console";
import { test } from "./support/fixtures";
import { failedRun, gatedCall, members, pane, press } from "./support/queue";

test("200 escalations with 5 causes are cleared in 5 decisions, by keyboard alone", async ({
  open,
  startRun,
  signalbox,
}) => {
  const failures = [
    { tool: "geocode", error: "HTTP 503 after 31 ms for order" },
    { tool: "geocode", error: "HTTP 404 for order" },
    { tool: "rate", error: "No rate is published for order" },
    { tool: "print", error: "The printer refused order" },
  ];
  const runs = [];
  for (let batch = 0; batch < 10; batch++) {
    const orders = [1, 2, 3, 4].map((place) => 1000 + batch * 4 + place);
    const run = await startRun({
      goal: `Ship batch ${batch}`,
      tools: [...["geocode", "rate", "print"].map((name) => ({ name, effect: "read" })), { name: "notify" }],
      steps: orders.flatMap((order) => [
        ...failures.map(({ tool }, cause) => ({ id: `s${cause}_${order}`, tool, args: { order, cause } })),
        { id: `s4_${order}`, tool: "notify", args: { order, template: "shipped" }, requires_approval: true },
      ]),
    });
    const tasks = await run.next();
    for (const task of tasks.toSorted((a, b) => a.args.cause - b.args.cause)) {
      const message = `${failures[task.args.cause]!.error} ${task.args.order}`;
      await run.report(task, { ok: false, error: { message, retryable: false } });
    }
    runs.push(run);
  }

  const page = await open("operator", "/");
  let decisions = 0;
  page.on("request", (request) => (decisions += Number(request.method() === "POST")));
  await expect(page.getByText("200 from 5 causes")).toBeVisible();
  await expect(rows(page)).toHaveCount(5);

  await press(page, "a", "Approve 40 calls");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("list", { name: "Arguments" })).toHaveText('template"shipped"');
  await expect(dialog.getByRole("list", { name: "Each call" }).getByRole("listitem")).toContainText(
    Array.from({ length: 40 }, () => /order 10\d\d$/),
  );
  await page.keyboard.press("Control+Enter");
  await expect(dialog.getByRole("checkbox")).toBeFocused();
  await page.keyboard.press("Space");
  await page.keyboard.press("Control+Enter");

  await expect(pane(page)).toContainText("HTTP 503");
  await press(page, "r", "Retry 40");
  await page.keyboard.press("Enter");

  await expect(pane(page)).toContainText("HTTP 404");
  await press(page, "s", "Skip 40");
  await page.keyboard.press("Enter");

  await expect(pane(page)).toContainText("No rate");
  await press(page, "o", "Provide output for 40");
  await page.keyboard.type('{"rate": 4}');
  await page.keyboard.press("Control+Enter");

  await expect(pane(page)).toContainText("The printer");
  await press(page, "x", "Reject 40");
  await page.keyboard.type("Out of labels");
  await page.keyboard.press("Control+Enter");

  await expect(page.getByText("Nothing needs a person")).toBeVisible();
  expect(decisions).toBe(5);
  const outcomes = new Set<string>();
  for (const { id } of runs) {
    const { data } = (await signalbox.colleague.get(`/escalations?run_id=${id}`)).body;
    expect(data).toHaveLength(20);
    for (const { step_id, resolution } of data) outcomes.add(`${step_id.slice(0, 2)} ${resolution.action}`);
  }
  expect([...outcomes].sort()).toEqual(["s0 retry", "s1 skip", "s2 provide_output", "s3 reject", "s4 approve"]);
});

test("a bulk decision covers only what was seen and ticked, and lists what it did not fit @extra", async ({
  open,
  startRun,
  signalbox,
}) => {
  const runs = [];
  for (const order of [1, 2, 3, 4, 5]) runs.push(await failedRun(startRun, "weigh", order));
  const page = await open("operator", "/");
  await expect(button(page, "Retry 5")).toBeEnabled();
  const link = page.url();

  for (const key of ["m", "Space", "j", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("article", { name: "Escalation" })).toContainText("Ship order 2");
  await press(page, "s", "Skip");
  await expect(page.getByText("3 of 4 ticked")).toBeVisible();

  runs.push(await failedRun(startRun, "weigh", 6));
  await expect(button(page, "Include 1 new")).toBeVisible();
  await expectAccessible(page);
  await press(page, "r", "Retry 3");
  await signalbox.colleague.post(`/escalations/${(await runs[3]!.step("act")).escalation_id}/claim`, {});
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Did not fit" })).toHaveText(/^Ship order 4: colleague@example.com has/);
  await expect(members(page).getByRole("listitem")).toHaveText([/order 1/, /order 4.*Claimed by colleague/, /order 6/]);
  const statuses = await Promise.all(runs.map(async (run) => (await run.step("act")).status));
  expect(statuses).toEqual(["failed", "skipped", "pending", "failed", "pending", "failed"]);

  for (const { id } of runs) await signalbox.colleague.post(`/runs/${id}/abort`, {});
  await page.goto(link);
  await expect(pane(page)).toContainText(/Every escalation with this cause is resolved.*Skipped · operator/);
});

test("one patch is repeated for an incident, and precedents are reused with a key", async ({ open, startRun }) => {
  const runs = [];
  for (const order of [1, 2, 3]) runs.push(await failedRun(startRun, "track", order));
  const page = await open("operator", "/");
  await expect(button(page, "Retry 3")).toBeEnabled();
  await say(page, "use spare instead");
  await press(page, "p", "Repeat for 3 escalations");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("heading", { name: "3 runs alike" })).toBeVisible();
  await expect(dialog.getByRole("list", { name: "Changes" })).toContainText(/Before: "track".*After: "spare"/);
  await expectAccessible(page);

  // They stay proposed when the dialog is lost, and can still be decided together.
  await page.reload();
  await press(page, "p", "Review 3 patches");
  await expect(button(dialog, "Approve 3 patches")).toBeVisible();
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("Nothing needs a person")).toBeVisible();
  for (const run of runs) {
    const [task] = await run.next();
    expect(task.tool).toBe("spare");
    await run.report(task, { ok: true, output: { state: "in transit" } });
  }

  const fourth = await failedRun(startRun, "track", 4);
  const precedents = page.getByRole("list", { name: "Precedents" });
  await expect(precedents).toContainText(/use spare instead.*3 runs then succeeded · 3 times, last by operator/);
  await press(page, "1", "Reuse");
  await expect(changes(page)).toContainText('After: "spare"');
  await expect(pane(page)).toContainText("Repeated from another run");
  await press(page, "x", "Withdraw patch");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("textbox", { name: /^Say what/ })).toBeVisible();
  await press(page, "s", "Skip");
  await expect.poll(async () => (await fourth.step("act")).status).toBe("skipped");

  const fifth = await failedRun(startRun, "track", 5);
  const skipped = precedents.getByRole("listitem").filter({ hasText: "Skipped" }).getByRole("button");
  await expect(skipped).toBeEnabled();
  await page.keyboard.press((await skipped.getAttribute("aria-keyshortcuts"))!);
  await expect.poll(async () => (await fifth.step("act")).status).toBe("skipped");
});

test("on a phone, huge and right-to-left values break no layout, and many calls are approved", async ({
  open,
  startRun,
}) => {
  const tool = "t".repeat(300);
  const runs = [];
  for (const amount of [10, 9000]) {
    const args = { amount, memo: `${"م".repeat(5000)} end ${amount}` };
    runs.push(await startRun(gatedCall(tool, `ادفع الفاتورة ${"الطويلة ".repeat(40)}`, args, "financial")));
  }
  const big = await startRun({
    goal: "Export",
    tools: [{ name: "export", effect: "read" }],
    steps: [{ id: "export", title: "e".repeat(300), tool: "export", expect: { type: "object" } }],
  });
  await big.report((await big.next())[0], { ok: true, output: "x".repeat(5_000_000) });

  const page = await open("reviewer", "/runs");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("link", { name: /^Queue/ }).click();
  const overflowing = () =>
    page.evaluate(() =>
      [...document.querySelectorAll("html, main, article, [aria-label=Items], [role=dialog] form > *")]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.outerHTML.slice(0, 200)),
    );
  await expect(rows(page)).toHaveCount(2);
  expect(await overflowing()).toEqual([]);
  await rows(page).last().click();
  await expect(page.getByRole("group", { name: "Finding" })).toBeVisible();
  expect(await overflowing()).toEqual([]);

  await button(page, "Back to the list").click();
  await rows(page).first().click();
  const lostOfItsStart = await members(page)
    .getByText(/^ادفع/)
    .first()
    .evaluate((line) => {
      const start = new Range();
      start.setStart(line.firstChild!, 0);
      start.setEnd(line.firstChild!, 4);
      return start.getBoundingClientRect().right - line.closest("li")!.getBoundingClientRect().right;
    });
  expect(lostOfItsStart).toBeLessThanOrEqual(0);
  await button(page, "Approve 2 calls").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("listitem")).toContainText([/amount 10.*م end 10"$/, /amount 9000.*م end 9000"$/]);
  expect(await overflowing()).toEqual([]);
  await expectAccessible(page);
  await dialog.getByRole("checkbox").check();
  await button(dialog, "Approve 2 calls").click();
  await expect(dialog).toBeHidden();
  for (const run of runs) expect(await run.next()).toHaveLength(1);
});
