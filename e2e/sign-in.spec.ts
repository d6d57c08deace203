import { expect } from "@playwright/test";
import { createClient } from "../test/support/client";
import { startIdentityProvider } from "../test/support/identity-provider";
import { button, expectAccessible } from "./support/console";
import { gated, test } from "./support/fixtures";
import { serve } from "./support/signalbox";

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

test("an admin invites again, resets a password, and deactivates someone who has the console open", async ({
  open,
  page,
  signalbox,
}) => {
  await signalbox.linkFor("operator", "leaver");
  const admin = await open("admin", "/admin/people");
  const row = admin.getByRole("list", { name: "People" }).getByRole("listitem").filter({ hasText: "leaver@" });
  async function choose(name: string) {
    await button(admin, "Actions for leaver@example.com").click();
    await admin.getByRole("menuitem", { name }).click();
  }
  await expect(row).toContainText("Invited");
  await choose("Invite again");
  const token = (await admin.getByText("/sign-in#token=").innerText()).split("=")[1];
  await createClient(signalbox.url).post("/api/auth/sign-in/link", { token });
  await admin.reload();
  await choose("Reset password");

  await page.goto(await admin.getByText("/sign-in#reset=").innerText());
  await page.getByLabel("New password").fill("a new long password");
  await expectAccessible(page);
  await button(page, "Save password").click();
  await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();

  await choose("Deactivate");
  await button(admin.getByRole("dialog"), "Deactivate").click();
  await expect(row).toContainText("Deactivated");
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expectAccessible(admin);
});

test("single sign-on admits a group's member, and every page works under the content policy", async ({ page }) => {
  const provider = await startIdentityProvider();
  const signalbox = await serve("embedded", provider.env);
  try {
    provider.register(signalbox.url);
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    await page.exposeFunction("violated", (what: string) => faults.push(what));
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        (window as any).violated(`${event.effectiveDirective} ${event.blockedURI}`),
      ),
    );
    const { id } = (await createClient(signalbox.url, await signalbox.keyFor("agent")).post("/runs", gated("Pay")))
      .body;

    provider.state.person = { sub: "ada", email: "ada@example.com", email_verified: true, groups: [] };
    await page.goto(`${signalbox.url}/runs/${id}`);
    await button(page, "Continue with Example ID").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("no group");
    await expectAccessible(page);
    provider.state.person.groups = ["platform"];
    await button(page, "Continue with Example ID").click();
    await expect(page.getByRole("application")).toBeVisible();

    const pages = ["", "runs", "review", "history", "insights", "deliveries", "standing-approvals", "admin/policy"];
    for (const path of [...pages, `runs/${id}/replay`, `runs/${id}/evidence`]) {
      await page.goto(`${signalbox.url}/${path}`);
      await expect(page.getByRole("heading").first()).toBeVisible();
      await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
    }
    expect(faults).toEqual([]);

    await page.evaluate(() => document.body.append(Object.assign(document.createElement("script"), { text: "1" })));
    await expect.poll(() => faults).toEqual(["script-src-elem inline"]);
  } finally {
    provider.stop();
    await signalbox.stop();
  }
});
