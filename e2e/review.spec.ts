import { expect } from "@playwright/test";
import { button, changes, expectAccessible, goTo, rows } from "./support/console";
import { test } from "./support/fixtures";

const tools = [
  { name: "pay_out", effect: "financial" },
  { name: "look_up", effect: "read" },
];

function payout(amount: number, currency = "EUR") {
  const steps = [{ id: "pay", tool: "pay_out", args: { amount, currency }, requires_approval: true }];
  return { goal: `Pay ${amount} ${currency}`, tools, steps };
}

test("a standing approval lets through only what is within its limits, shows its uses, and is revoked", async ({
  open,
  startRun,
}) => {
  const [atHand, smaller, larger] = [
    await startRun(payout(80)),
    await startRun(payout(95)),
    await startRun(payout(101)),
  ];
  const page = await open("reviewer", "/review");
  await rows(page).filter({ hasText: "Pay 80" }).click();
  await button(page, "Standing approval").click();
  const dialog = page.getByRole("dialog");
  const condition = dialog.getByRole("textbox", { name: "Condition" });
  await dialog.getByLabel("Value of amount").fill("50");
  await expect(dialog).toContainText("It does not cover this call");
  await dialog.getByLabel("Lasts").selectOption("For an hour");
  await dialog.getByRole("checkbox", { name: /^I approve/ }).check();

  await condition.fill("amount <=");
  await button(dialog, "Give standing approval").click();
  await expect(dialog.getByRole("alert")).toContainText("This is not CEL");
  await button(dialog, "Back to the form").click();
  await dialog.getByLabel("Value of amount").fill("100");
  await expect(condition).toHaveValue(/^amount <= 100 && currency == "EUR"/);
  await expectAccessible(page);
  await button(dialog, "Give standing approval").click();
  await expect(page.getByText("It released 2 waiting calls")).toBeVisible();
  const inPounds = await startRun(payout(5, "GBP"));
  const taken = await Promise.all([atHand, smaller, larger, inPounds].map((run) => run.next()));
  expect(taken.map((tasks) => tasks.length)).toEqual([1, 1, 0, 0]);

  await goTo(page, "Standing approvals");
  await button(page, "2 uses").click();
  await expect(page.getByRole("list", { name: "Uses" })).toContainText("Pay 95 EUR");
  await expectAccessible(page);
  await button(page, "Revoke").click();
  await button(dialog, "Revoke").click();
  await expect(page.getByRole("region", { name: "Ended" })).toContainText("Revoked by reviewer@example.com");
  expect(await (await startRun(payout(10))).next()).toEqual([]);

  await button(page, "2 uses").click();
  await page.getByRole("list", { name: "Uses" }).getByRole("link", { name: "History" }).first().click();
  await expect(page.getByRole("main")).toContainText("under a reviewer's standing approval");
});

test("the review queue follows the approvers that policy names", async ({ open, startRun, signalbox }) => {
  const approval_rules = [
    { name: "Francs", tools: ["pay_out"], people: ["colleague@example.com"] },
    { name: "Look-ups", tools: ["look_up"], people: ["reviewer@example.com"] },
  ];
  await signalbox.colleague.put("/policy", { approval_rules });
  await startRun(payout(7, "CHF"));
  await startRun({ goal: "Read the file", tools, steps: [{ id: "read", tool: "look_up" }] });
  const page = await open("reviewer", "/review");
  await expect(page.getByRole("region", { name: "Items" })).toHaveText(
    /For you to review.*Read the file.*Waiting for another reviewer.*Pay 7 CHF/,
  );
  const searched = page.waitForRequest(/\/escalations\?.*q=chf/);
  await page.getByRole("searchbox").fill("chf");
  await searched;
  await expect(page.getByText("Policy lets only colleague@example.com approve")).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Approve call|Standing approval)/ })).toHaveCount(0);
});

test("on a phone, a rejection's note outlasts a lost connection and an ended session, and reaches the author @extra", async ({
  open,
  startRun,
  signalbox,
}) => {
  const amount = { $from: "order", path: "/total" };
  const run = await startRun({
    goal: "Refund",
    tools,
    steps: [
      { id: "order", tool: "look_up" },
      { id: "pay", tool: "pay_out", args: { amount } },
    ],
  });
  await run.report((await run.next())[0], { ok: true, output: { total: 40 } });
  await run.report((await run.next())[0], { ok: false, error: { kind: "invalid", message: "No payee was named" } });
  const new_step_definition = { tool: "pay_out", args: { amount, payee: "shop" } };
  const operations = [{ operation: "MODIFY", target_step_id: "pay", new_step_definition }];
  const patch = (await signalbox.colleague.post(`/runs/${run.id}/overrides`, { type: "REDIRECTION", operations })).body;

  const page = await open("reviewer", "/review");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`${signalbox.url}/review?patch=${patch.id}`);
  await expect(page.getByRole("article")).toContainText(/colleague@example\.com.*No payee was named/);
  await expect(changes(page)).toContainText(/amount\s*40\s*from order \/total/);
  await expectAccessible(page);

  await button(page, "Reject patch").click();
  await page.getByLabel("Reason").fill("Pay the customer, not the shop");
  await page.route("**/reject", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("could not be reached");

  const address = page.url();
  await page.context().clearCookies();
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("Your session has ended")).toBeVisible();
  await page.goto(page.url() + new URL(await signalbox.linkFor("reviewer")).hash);
  await expect(page.getByText("This link signs you in once")).toBeVisible();
  await button(page, "Sign in").click();
  await button(page, "Not now").click();
  await expect(page).toHaveURL(address);
  await button(page, "Reject patch").click();
  await expect(page.getByLabel("Reason")).toHaveValue("Pay the customer, not the shop");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.goto(`${signalbox.url}/?q=payee`);
  await rows(page).click();
  await expect(page.getByRole("article")).toContainText("“Pay the customer, not the shop”");
});
