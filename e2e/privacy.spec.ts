import { expect } from "@playwright/test";
import { button, expectAccessible } from "./support/console";
import { gated, test } from "./support/fixtures";

test("an admin masks a field, reveals it, holds the run and erases it", async ({ open, startRun, signalbox }) => {
  const page = await open("admin", "/admin/privacy");
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Also mask").fill("passport,");
  await page.getByLabel("Days to keep").fill("30");
  await button(page, "Save policy").click();
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: /^Save and erase/ }).click();
  await expect(page.getByText(/^Saved as version/)).toBeVisible();
  await expectAccessible(page);

  const run = await startRun(gated("Book a flight for Ada", "write", { passport: "P-1815-1210", to: "Lisbon" }));
  await page.goto(`${signalbox.url}/runs/${run.id}?step=act`);
  await expect(page.getByRole("list", { name: "Arguments" })).toContainText("[masked]");
  await button(page, "Reveal").click();
  await expect(page.getByRole("group", { name: "Masked values" })).toContainText("P-1815-1210");

  async function choose(item: string, submit: RegExp, confirms = false) {
    await button(page, "Privacy").click();
    await page.getByRole("menuitem", { name: item }).click();
    if (confirms) await dialog.getByRole("checkbox").check();
    await dialog.getByRole("button", { name: submit }).click();
    await expect(dialog).toBeHidden();
  }
  const hold = page.getByText("Under a legal hold");
  await choose("Place a legal hold", /^Place hold/);
  await expect(hold).toBeVisible();
  await expectAccessible(page);
  await signalbox.colleague.post(`/runs/${run.id}/abort`, {});
  await choose("Lift the legal hold", /^Lift hold/);
  await expect(hold).toBeHidden();
  await choose("Erase content", /^Erase content/, true);
  await expect(page.getByText("This run’s content was erased")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("Ada");

  await page.getByRole("link", { name: "Evidence of this run" }).click();
  await expect(page.getByRole("article")).toContainText(/record verifies.*content was erased/);
  await page.getByRole("link", { name: "Replay", exact: true }).click();
  await page.getByRole("link", { name: "Its history" }).click();
  await page.getByRole("link", { name: "Whole story" }).first().click();
  await expect(page.getByRole("list", { name: "Story" })).toContainText("keeps only the hash of this content");
  await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
});
