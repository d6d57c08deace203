import { expect, type Page } from "@playwright/test";
import { button, expectAccessible } from "./support/console";
import { gated, test } from "./support/fixtures";

const option = (page: Page, name: string | RegExp) => page.getByRole("option", { name });
const heading = (page: Page, name: string) => page.getByRole("heading", { level: 1, name });

async function command(page: Page, text: string, first: string | RegExp) {
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search and commands" }).fill(text);
  await expect(page.getByRole("option", { selected: true })).toHaveAccessibleName(first);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("listbox")).toBeHidden();
}

test("the palette, the sheet and g reach every page and command, and decide nothing on the way", async ({
  open,
  startRun,
  signalbox: { colleague },
}) => {
  const run = await startRun(gated("Water the ferns"));
  await colleague.post("/views", { name: "Halted", page: "runs", query: "status=paused", shared: true });
  const page = await open("admin", "/");
  await expect(button(page, "Approve call")).toBeEnabled();

  await page.keyboard.press("?");
  await expect(page.getByRole("list", { name: "Decide" })).toContainText("Approve call");
  await expect(page.getByRole("list", { name: "Go to" })).toContainText(/Admin\s*G then A/);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  // Alone, `a` would approve the call.
  await page.keyboard.type("gaa");
  await expect(heading(page, "Admin")).toBeVisible();
  expect((await run.step("act")).status).toBe("awaiting_approval");

  await command(page, "halted", "Halted");
  await expect(page).toHaveURL(/\/runs\?status=paused$/);
  await command(page, `failed in ${run.id}, see the log`, /Open the run/);
  await expect(heading(page, "Water the ferns")).toBeVisible();
  await command(page, "dark", /^Dark/);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await command(page, "theme system", /^As the system/);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("ferns");
  await expect(option(page, /Water the ferns/)).toHaveCount(2);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(button(page, "Approve call")).toBeEnabled();
  await command(page, "say what", /Say what/);
  await expect(page.getByRole("textbox", { name: /^Say what/ })).toBeFocused();
  await command(page, "approve call", "Approve call");
  await expect.poll(async () => (await run.next()).length).toBe(1);
});

test("a stop holds its tool, shows on every page and on a phone, and is lifted there", async ({ open, startRun }) => {
  const tool = "never_called_".padEnd(300, "t");
  const run = await startRun({ goal: "Send", tools: [{ name: tool }], steps: [{ id: "send", tool }] });
  const page = await open("operator", "/runs");
  await expect(heading(page, "Runs")).toBeVisible();
  await command(page, "stop", /Stop every run/);
  await page.getByRole("radio", { name: "One tool" }).check();
  await page.getByRole("combobox", { name: "Tool" }).fill(tool);
  await expect(page.getByRole("dialog")).toContainText("Check its spelling");
  await page.getByLabel("Reason").fill("<b>ההודעות</b> go out twice");
  await expectAccessible(page);

  await page.route("**/api/v1/stops", (route) => route.abort(), { times: 1 });
  await button(page, "Stop this tool").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("could not be reached");
  await button(page, "Stop this tool").click();
  const banner = page.getByRole("list", { name: "Stops" });
  await expect(banner).toContainText(/<b>ההודעות<\/b> go out twice.*By operator@example\.com, just now/);
  expect(await run.next()).toEqual([]);

  await page.setViewportSize({ width: 360, height: 740 });
  await button(page, "More").click();
  await expect(page.getByRole("menuitem")).toHaveText([/Insights/, /Standing approvals/, /Deliveries/]);
  await page.getByRole("menuitem", { name: "Standing approvals" }).click();
  await expect(heading(page, "Standing approvals")).toBeVisible();
  expect(await banner.evaluate((list) => list.scrollWidth)).toBeLessThanOrEqual(360);
  await expectAccessible(page);
  await button(banner, "Lift").click();
  await button(page, "Lift stop").click();
  await expect(banner).toBeHidden();
  expect(await run.next()).toHaveLength(1);
});
