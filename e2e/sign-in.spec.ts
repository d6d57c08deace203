import { expect } from "@playwright/test";
import { button, expectAccessible } from "./support/console";
import { test } from "./support/fixtures";

test("a link survives a mail scanner, works once, and leads to a password", async ({ page, signalbox }) => {
  const link = await signalbox.linkFor("operator", "newcomer");
  for (const method of ["HEAD", "GET", "GET"]) expect((await fetch(link, { method })).status).toBe(200);
  await page.goto(link);
  await expect(page.getByText("This link signs you in once")).toBeVisible();
  await page.reload();

  await button(page, "Sign in").click();
  await page.getByLabel("New password").fill("a long enough password");
  await button(page, "Save password").click();
  await button(page, "Account").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByLabel("Email")).toBeVisible();

  await page.goto(link);
  await button(page, "Sign in").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/link/);

  await page.goto(`${signalbox.url}/runs?status=paused`);
  await page.getByLabel("Email").fill("newcomer@example.com");
  await page.getByLabel("Password").fill("not the password");
  await button(page, "Sign in").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/password/i);
  await expectAccessible(page);
  await page.getByLabel("Password").fill("a long enough password");
  await button(page, "Sign in").click();
  await expect(page).toHaveURL(`${signalbox.url}/runs?status=paused`);
});
