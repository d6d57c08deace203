import { expect, type Page } from "@playwright/test";
import { approveAsReviewer, button, changes, expectAccessible, goTo, node, rows, say } from "./support/console";
import { test } from "./support/fixtures";

const finding = (page: Page) => page.getByRole("group", { name: "Finding" });
const EMPTY_FILE = { file: "out.csv", rows: 0, bytes: 0 };

test("an empty export is held before the load, mended in a sentence, and the run finishes", async ({
  open,
  example,
}) => {
  const page = await open("operator", "/");
  const agent = await example("pipeline-agent");

  await expect(rows(page)).toHaveText([/Export the sales.*Doubtful output/]);
  await expect(finding(page)).toContainText(/Failed silently.*empty_file.*Found by rules/);
  await expect(finding(page)).toContainText(/Expected.+Actual.+Spreads toLoad them into the warehouse, Publish/);
  await expect(finding(page).locator("mark").first()).toContainText("0");
  await expect(node(page, "Export the sales, Held")).toBeVisible();
  await expect(page.getByText("Carries a doubtful output")).toBeVisible();
  expect(agent.stepsCalled()).toEqual(["count", "export"]);
  await expectAccessible(page);

  await page
    .getByRole("article")
    .getByRole("link", { name: /^Load the completed sales/ })
    .click();
  await expect(button(page.getByRole("region", { name: "Step" }), "Accept output")).toBeVisible();
  await expect(finding(page).locator("mark").first()).toBeVisible();
  await say(page, "set status to shipped in export");
  await expect(changes(page)).toContainText("shipped");
  await approveAsReviewer(await open("reviewer", "/review"));
  await button(page, "Graph").click();

  await expect(node(page, "Publish the revenue, Succeeded")).toBeVisible();
  expect(await agent.exitCode).toBe(0);
  expect(agent.read("revenue.md")).toBe("Revenue: 358 EUR from 3 sales\n");
  await expect(page.getByText("Carries a doubtful output")).toBeHidden();
  await button(page, "Check run").click();
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("Checked 4 steps and found no fault");
});

test("a held output is rolled back behind the step that undoes it, and the next is accepted @extra", async ({
  open,
  startRun,
}) => {
  const run = await startRun({
    goal: "Export the orders",
    tools: [
      { name: "export", compensate_with: "remove", success_criteria: "The file holds every order" },
      { name: "remove", input_schema: { type: "object", properties: { file: { type: "string" } } } },
    ],
    steps: [{ id: "export", tool: "export" }],
  });
  await run.report((await run.next())[0], { ok: true, output: EMPTY_FILE });
  const page = await open("operator", "/");
  await expect(finding(page)).toContainText("The file holds every orderNot judged");
  await button(page, "Roll back").click();
  await expect(page.getByRole("checkbox", { name: "First undo what it did, with remove" })).toBeChecked();
  await expect(page.getByRole("textbox", { name: "file" })).toHaveValue("out.csv");
  await expectAccessible(page);
  await button(page, "Show the diff").click();
  await expect(page.getByText('"remove" undoes it, and the step runs again')).toBeVisible();
  await approveAsReviewer(await open("reviewer", "/review"));

  const undoing = await run.next();
  expect(undoing).toMatchObject([{ tool: "remove", args: { file: "out.csv" } }]);
  await run.report(undoing[0], { ok: true, output: { removed: true } });
  await run.report((await run.next())[0], { ok: true, output: EMPTY_FILE });
  await page.goto(new URL(`/runs/${run.id}?step=export`, page.url()).href);
  await button(page, "Accept output").click();
  await expect(finding(page)).toContainText("Accepted by a person");
  await expect(node(page, "export, Succeeded")).toBeVisible();
});

test("an admin's own failure mode finds fault with an ended run, until it is turned off @extra", async ({
  open,
  startRun,
}) => {
  const run = await startRun({
    goal: "Pay the invoice",
    tools: [{ name: "pay" }],
    steps: [{ id: "pay", tool: "pay" }],
  });
  await run.report((await run.next())[0], { ok: true, output: { id: 7, ledger: "suspense" } });
  const page = await open("admin", "/admin/failure-modes");
  const dialog = page.getByRole("dialog");
  const own = page.getByRole("list", { name: "Your own failure modes" });
  async function check(result: string) {
    await page.goto(new URL(`/runs/${run.id}`, page.url()).href);
    await button(page, "Check run").click();
    await expect(page.getByRole("list", { name: "Findings" })).toContainText(result);
  }

  await button(page, "Add a failure mode").click();
  await dialog.getByLabel("Id", { exact: true }).fill("unbooked");
  await dialog.getByLabel("Description").fill("The payment was not booked");
  await dialog.getByLabel("Place").fill("/ledger");
  await dialog.getByRole("combobox", { name: "Test" }).selectOption("pattern");
  await dialog.getByRole("textbox", { name: "Pattern" }).fill("(suspense");
  await button(dialog, "Add").click();
  await expect(dialog.getByRole("alert")).toContainText("has a pattern that is not RE2");
  await expectAccessible(page);
  await dialog.getByRole("textbox", { name: "Pattern" }).fill("suspense");
  await button(dialog, "Add").click();
  await expect(own).toContainText("The payment was not booked");

  await check("Failed silently: pay");
  await expect(node(page, "pay, Failed silently")).toBeVisible();
  await goTo(page, "Queue");
  await expect(finding(page).locator("mark")).toHaveText("suspense");
  await expect(page.getByRole("group", { name: "Decide" }).getByRole("button")).toHaveText([/Accept output/]);

  await page.goto(new URL("/admin/failure-modes", page.url()).href);
  await button(page, "Turn off unbooked").click();
  await dialog.getByLabel("Tool").fill("pay");
  await button(dialog, "Turn off for this tool").click();
  await expect(own).toContainText("Off for pay");
  await expectAccessible(page);
  await check("found no fault");

  await page.goto(new URL("/admin/failure-modes", page.url()).href);
  await own.getByRole("button", { name: "Off for pay" }).click();
  await expect(own).not.toContainText("Off for pay");
  await button(page, "Remove unbooked").click();
  await button(dialog, "Remove").click();
  await expect(own).toBeHidden();
});
