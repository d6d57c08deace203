import { expect, test, type Page } from "@playwright/test";
import { approveAsReviewer, button, changes, expectAccessible, goTo, node, rows, say } from "./support/console";
import { demo } from "./support/signalbox";

let server: Awaited<ReturnType<typeof demo>>;
test.beforeAll(async () => void (server = await demo()));
test.afterAll(() => server.stop());

async function become(page: Page, role: string) {
  const choice = button(page.getByRole("group", { name: "Act as" }), role);
  await choice.click();
  await expect(choice).toHaveAttribute("aria-pressed", "true");
}

test("one person goes through the demo in every role, and clears an incident that then has a precedent @extra", async ({
  page,
}) => {
  test.slow();
  await page.goto(server.url);
  await expect(page.getByRole("heading", { name: "Try Signalbox" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Continue as operator" }).click();

  await expect(page.getByRole("region", { name: "Items" })).toContainText("30 from 11 causes", { timeout: 60_000 });
  await expect(rows(page).first()).toContainText("order 1042");
  const printer = rows(page).filter({ hasText: "printer is offline" });
  await printer.click();
  await button(page, "Retry 10").click();
  await button(page.getByRole("dialog"), "Retry 10").click();
  await printer.filter({ hasText: "2 escalations" }).click();
  await expect(page.getByRole("article")).toContainText(/Retried.*operator@example\.com/);

  await rows(page).filter({ hasText: "is discontinued" }).click();
  await button(page, "Answer").click();
  await page.getByRole("combobox", { name: "Answer" }).selectOption("true");
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Answer").click();
  await expect(rows(page).filter({ hasText: "Order TENT-2P" })).toBeVisible();

  await expect(rows(page).filter({ hasText: "Dead end" })).toHaveCount(1);
  await expect(rows(page).filter({ hasText: "Doubtful output" })).toHaveCount(1);

  await rows(page).filter({ hasText: "order 1042" }).click();
  await expect(node(page, "Pay the customer back, Failed")).toBeVisible();
  await expectAccessible(page);
  await say(page, "use wire_transfer instead");
  await expect(changes(page)).toContainText("wire_transfer");
  await page.getByRole("link", { name: "review queue" }).click();
  await expect(page.getByRole("heading", { name: "Review" })).toBeVisible();
  const patchId = new URL(page.url()).searchParams.get("patch");

  await become(page, "auditor");
  await expect(changes(page)).toBeVisible();
  await expect(page.getByRole("group", { name: "Decide" })).toHaveCount(0);

  await become(page, "reviewer");
  await expect(node(page, "Changed")).toBeVisible();
  await expectAccessible(page);
  await approveAsReviewer(page);
  await page.goto(`${server.url}/patches/${patchId}`);
  await expect(page.getByText("Patch approved by reviewer@example.com")).toBeVisible();
  await expectAccessible(page);

  await goTo(page, "Runs");
  await expect(page.getByRole("link", { name: /Succeeded.*order 1042/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /order 1045/ }).click();
  await node(page, "Tell the customer, Failed").click();
  await expect(page.getByRole("region", { name: "Step" })).toContainText("is not an email address");
  await expectAccessible(page);

  await become(page, "auditor");
  await expect(page.getByRole("list", { name: "Attempts" })).toBeVisible();
  await expect(page.getByRole("button", { name: /Pause|Abort|Edit arguments|Draft patch/ })).toHaveCount(0);
  await goTo(page, "History");
  await page.getByRole("searchbox", { name: "Search" }).fill("wire_transfer instead");
  await expect(page.getByRole("link", { name: "Whole story" })).toHaveCount(1);
  await button(page, "Raw event").click();
  await expect(page.getByRole("group", { name: "The event" })).toContainText('"type": "patch.requested"');
  await expectAccessible(page);
  await page.getByRole("link", { name: "Whole story" }).click();
  await expect(page.getByRole("list", { name: "Story" })).toContainText("out of retries");
  await expectAccessible(page);

  await become(page, "admin");
  await goTo(page, "Admin");
  await page.getByRole("navigation", { name: "Admin sections" }).getByRole("link", { name: "Approvals" }).click();
  await expect(page.getByRole("main")).toContainText("Insurance over 250 EUR");
});
