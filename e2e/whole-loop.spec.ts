import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Browser } from "@playwright/test";
import type { PersonRole } from "../lib/core/actor";
import { packageRoot } from "../lib/package-root";
import { runSignalbox } from "../test/support/cli";
import { hasPostgres } from "../test/support/stores";
import { approveAsReviewer, button, changes, goTo, node, rows, say } from "./support/console";
import { startRefundModel } from "./support/refund-model";
import { serve, signInByLink, type Served } from "./support/signalbox";

const cleanUp: (() => unknown)[] = [];
test.afterEach(async () => {
  for (const step of cleanUp.splice(0).reverse()) await step();
});

// What the database does and what the model does are independent, so two runs cover both of each.
for (const [database, withModel] of [
  ["embedded", true],
  ["postgres", false],
] as const) {
  test(`a stuck refund is redirected, reviewed, finished and audited: ${database}, ${withModel ? "scripted model" : "no model @extra"}`, async ({
    browser,
  }, info) => {
    test.skip(database === "postgres" && !hasPostgres, "TEST_DATABASE_URL is not set");
    const model = withModel ? await startRefundModel() : null;
    cleanUp.push(() => model?.close());
    const signalbox = await serve(
      database,
      model ? { OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" } : {},
    );
    cleanUp.push(signalbox.stop);
    const sentence = withModel ? "The gateway is down, so send the money to their bank" : "use wire_transfer instead";
    const operator = await personAt(browser, signalbox, "operator");
    const shop = info.outputPath("shop");

    const agent = spawn(process.execPath, [join(packageRoot, "dist/examples/refund-agent.js"), "1042"], {
      env: {
        ...process.env,
        SIGNALBOX_URL: signalbox.url,
        SIGNALBOX_KEY: await signalbox.keyFor("refunds"),
        SIGNALBOX_EXAMPLE_DIR: shop,
      },
      stdio: ["ignore", "ignore", "inherit"],
    });
    cleanUp.push(() => agent.kill());

    await test.step("the agent spends its retries and shows up in the open queue", async () => {
      await expect(rows(operator)).toHaveText([/Pay the customer back.*Out of retries/]);
      await expect(operator.getByRole("list", { name: "Attempts" }).getByRole("listitem")).toHaveCount(3);
      await expect(operator.getByRole("list", { name: "Arguments" })).toContainText("89.9from order /total");
      await expect(operator.getByText(withModel ? "Written by the model" : "Written by rules")).toBeVisible();
    });

    await test.step("the operator redirects it, sees the diff, and is refused", async () => {
      await say(operator, sentence);
      await expect(changes(operator)).toContainText(/Before: "card_refund".*After: "wire_transfer"/);
      await expect(node(operator, "Pay the customer back, Changed")).toBeVisible();
      await expect(node(operator, "Put the item back into stock, Untouched")).toBeVisible();
      await expect(operator.getByText(withModel ? "Drafted by the model" : "Drafted by rules")).toBeVisible();
      await expect(operator.getByText("an operator cannot approve it")).toBeVisible();
      await expect(button(operator, "Approve patch")).toHaveCount(0);

      const [{ id, digest }] = (await (await operator.request.get(`${signalbox.url}/api/v1/patches`)).json()).data;
      const refusal = await operator.request.post(`${signalbox.url}/api/v1/patches/${id}/approve`, {
        data: { digest },
        headers: { origin: signalbox.url },
      });
      expect([refusal.status(), (await refusal.json()).detail]).toEqual([403, expect.stringMatching(/reviewer/)]);
    });

    await test.step("a reviewer approves it", async () => {
      const reviewer = await personAt(browser, signalbox, "reviewer");
      await goTo(reviewer, "Review 1");
      await expect(reviewer.getByRole("heading", { name: "Review" })).toBeVisible();
      await expect(reviewer.getByRole("article")).toContainText(sentence);
      await approveAsReviewer(reviewer);
      await expect(operator.getByText("Resolved by a patch")).toBeVisible();
    });

    await test.step("the same process finishes, and repeats no finished step", async () => {
      await expect.poll(() => agent.exitCode).toBe(0);
      expect(lines(join(shop, "calls.jsonl")).map((call) => call.tool)).toEqual([
        "get_order",
        "restock_item",
        ...Array(3).fill("card_refund"),
        "wire_transfer",
        "record_refund",
        "send_email",
      ]);
      expect(lines(join(shop, "payments.jsonl"))).toMatchObject([{ receipt: { method: "wire", amount: 89.9 } }]);
    });

    await test.step("an auditor finds the whole story, and the export verifies", async () => {
      const auditor = await personAt(browser, signalbox, "auditor");
      await goTo(auditor, "History");
      await expect(auditor.getByText("The record verifies.")).toBeVisible();
      const approval = auditor.getByRole("listitem").filter({ hasText: "approved a high-risk patch" });
      await approval.getByRole("link", { name: "Whole story" }).click();
      await expect(auditor.getByRole("list", { name: "Story" }).locator("> li")).toContainText([
        "brought the card_refund call to a person: out of retries",
        new RegExp(`operator@example.com.*${sentence}`),
        ...(withModel ? [/try 1 was not usable.*unknown_tool/, "try 2 passed"] : []),
        /passed the validator.*wire_transfer/,
        "reviewer@example.com (reviewer) approved a high-risk patch",
        "applied the patch",
      ]);

      await button(auditor, "Export").click();
      const [download] = await Promise.all([
        auditor.waitForEvent("download"),
        auditor.getByRole("menuitem", { name: "Whole record" }).click(),
      ]);
      const file = info.outputPath("export.jsonl");
      await download.saveAs(file);
      expect(lines(file).map((line) => line.type)).toEqual(expect.arrayContaining(["patch.approved", "run.succeeded"]));
      expect(await runSignalbox(["audit", "verify", file])).toMatchObject({ code: 0 });
    });
  });
}

async function personAt(browser: Browser, signalbox: Served, role: PersonRole) {
  const page = await browser.newPage();
  cleanUp.push(() => page.close());
  await signInByLink(page, await signalbox.linkFor(role));
  return page;
}

function lines(file: string): any[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
