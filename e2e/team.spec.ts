import { expect } from "@playwright/test";
import { button, expectAccessible, rows } from "./support/console";
import { test } from "./support/fixtures";
import { failedRun, gatedCall, pane, press } from "./support/queue";
import { signInByLink } from "./support/signalbox";

test("of two people who race for one item, one decides it, and the other is told and keeps their note", async ({
  open,
  startRun,
  signalbox,
}) => {
  const run = await failedRun(startRun, "book", 1);
  const id = (await run.step("act")).escalation_id;
  const pages = [await open("operator", `/?escalation=${id}`), await open("reviewer", `/?escalation=${id}`)];
  for (const [index, page] of pages.entries()) {
    await press(page, "x", "Reject");
    await page.keyboard.type(`Note ${index}`);
  }
  await Promise.all(pages.map((page) => page.keyboard.press("Control+Enter")));

  const { resolution } = (await signalbox.colleague.get(`/escalations/${id}?wait_s=20`)).body;
  const lost = resolution.note === "Note 0" ? 1 : 0;
  await expect(pages[1 - lost]!.getByText("Nothing needs a person")).toBeVisible();
  const dialog = pages[lost]!.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText(`${resolution.by.name} resolved this`);
  await expect(dialog.getByRole("textbox")).toHaveValue(`Note ${lost}`);
  await pages[lost]!.reload();
  await expect(pane(pages[lost]!)).toContainText(`Rejected · ${resolution.by.name}`);
});

test("items are claimed, commented on, assigned, snoozed, filtered and kept in a view, by keyboard @extra", async ({
  open,
  startRun,
  signalbox: { colleague },
}) => {
  const rules = {
    queues: [{ name: "billing" }],
    routing_rules: [{ queue: "billing", tools: ["credit"] }],
    approval_rules: [
      { name: "Large credits", tools: ["credit"], condition: "amount > 500", people: ["colleague@example.com"] },
    ],
    deadlines: { MEDIUM: { after_s: 1800, action: "reject" } },
  };
  expect((await colleague.put("/policy", rules)).status).toBe(200);
  await startRun(gatedCall("credit", "Credit the customer", { amount: 900 }));
  await failedRun(startRun, "pack", 1);
  const page = await open("operator", "/?queue=billing");
  const { keyboard } = page;
  async function pick(key: string, text: string, option: string | RegExp) {
    await keyboard.press(key);
    await expect(page.getByRole("combobox", { expanded: true })).toBeFocused();
    await keyboard.type(text);
    await expect(page.getByRole("option", { name: option, selected: true })).toBeVisible();
    await keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
  }

  await expect(rows(page)).toHaveText([/Credit the customer.*billing/]);
  await expect(pane(page)).toContainText(
    /Is rejected in (29:\d\d|30:00).*Large credits.*May approvecolleague@example.com/,
  );
  await expect(button(page, "Approve call")).toHaveCount(0);
  await keyboard.press("c");
  await expect(pane(page)).toContainText("Claimed by you");
  await keyboard.press("n");
  await keyboard.type("Asked <b>finance</b>");
  await keyboard.press("Control+Enter");
  await expect(page.getByRole("list", { name: "Comments" })).toContainText("Asked <b>finance</b>");
  await expect(page.getByRole("dialog")).toBeHidden();
  await pick("v", "Money", /^Save as “Money” for you/);
  await keyboard.press("f");
  await expectAccessible(page);
  await keyboard.press("Escape");

  await pick("v", "mine", "Mine");
  await expect(page).toHaveURL(/(?=.*claimed_by=me)(?=.*(escalation|incident)=)/);
  await expect(pane(page)).toContainText("Credit the customer");
  await pick("t", "colleague", /^colleague@example.com/);
  await expect(page.getByText("Nothing matches these filters")).toBeVisible();

  await pick("f", "clear", "Clear all");
  await expect(rows(page)).toHaveCount(2);
  await pick("f", "tool pack", "pack");
  await expect(page).toHaveURL(/(?=.*tool=pack)(?=.*(escalation|incident)=)/);
  await expect(pane(page)).toContainText("Ship order 1");
  await pick("h", "45m", /^45 minutes/);
  await expect(page.getByText("Nothing matches these filters")).toBeVisible();
  await pick("v", "snoozed", "Snoozed");
  await expect(pane(page)).toContainText(/Ship order 1.*Snoozed until/);

  await pick("v", "money", "Money");
  await expect(rows(page)).toHaveText([/Credit the customer.*colleague@example.com/]);
});

test("drafts outlive a reload, and a session that ends", async ({ open, startRun, signalbox }) => {
  const run = await failedRun(startRun, "label", 1);
  const page = await open("operator", "/");
  const sentence = page.getByRole("textbox", { name: /^Say what/ });
  await sentence.fill("use the spare");
  await page.keyboard.press("Escape");
  await press(page, "o", "Provide output");
  await page.keyboard.type('{"id": 3544790567247868102}');
  await page.reload();
  await press(page, "o", "Provide output");
  await page.getByLabel("Note").fill("From the carrier's site");

  await page.context().clearCookies();
  await page.keyboard.press("Control+Enter");
  await expect(page.getByLabel("Email")).toBeVisible();
  const again = await page.context().newPage();
  await signInByLink(again, await signalbox.linkFor("operator"));
  await expect(again.getByRole("textbox", { name: /^Say what/ })).toHaveValue("use the spare");
  await press(again, "o", "Provide output");
  await expect(again.getByLabel("Note")).toHaveValue("From the carrier's site");
  await again.keyboard.press("Control+Enter");
  await expect.poll(async () => String((await run.step("act")).output?.id)).toBe("3544790567247868102");
});
