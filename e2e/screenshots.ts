// Retakes the pictures in docs/images from the demo: npm run build && npx tsx e2e/screenshots.ts
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { packageRoot } from "../lib/package-root";
import { button, node, rows, say } from "./support/console";
import { demo } from "./support/signalbox";

const browser = await chromium.launch({ executablePath: process.env.SIGNALBOX_CHROMIUM || undefined });
const server = await demo();
try {
  const page = await browser.newPage({ viewport: { width: 1640, height: 1170 }, deviceScaleFactor: 1.25 });
  async function take(name: string) {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(packageRoot, "docs", "images", name) });
  }

  await page.goto(server.url);
  await page.getByRole("button", { name: "Continue as operator" }).click();
  await page.getByText("30 from 11 causes").waitFor({ timeout: 60_000 });
  await rows(page).filter({ hasText: "order 1042" }).click();
  await node(page, "Pay the customer back, Failed").waitFor();
  await button(page, "Retry").click({ trial: true });
  await take("queue.png");

  await page.setViewportSize({ width: 1440, height: 960 });
  await rows(page).filter({ hasText: "Doubtful output" }).click();
  await node(page, "Export the sales, Held").waitFor();
  await button(page, "Retry").click({ trial: true });
  await take("held-output.png");

  await rows(page).filter({ hasText: "Dead end" }).click();
  const research = await page
    .getByRole("article")
    .getByRole("link", { name: /^Find out/ })
    .getAttribute("href");
  await button(page, "Approve backtrack").click();
  await page.getByText("Backtrack approved").first().waitFor();
  await page.goto(`${server.url}${research?.split("?")[0]}`);
  await node(page, "Write the answer, Succeeded").waitFor();
  await take("dead-ends.png");

  await page.setViewportSize({ width: 1440, height: 1060 });
  await page.goto(server.url);
  await rows(page).filter({ hasText: "order 1042" }).click();
  await node(page, "Pay the customer back, Failed").waitFor();
  await say(page, "use wire_transfer instead");
  await page.getByRole("link", { name: "review queue" }).click();
  await page.getByRole("heading", { name: "Review" }).waitFor();
  await button(page, "reviewer").click();
  await button(page, "Approve patch").click({ trial: true });
  await node(page, "Pay the customer back, Changed").waitFor();
  await take("diff.png");
} finally {
  await browser.close();
  await server.stop();
}
