import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { stringifyJson } from "../lib/core/json";
import { button, expectAccessible, node } from "./support/console";
import { test } from "./support/fixtures";

const LOOK = { name: "look", effect: "read" };
const PHONE = { width: 390, height: 844 };

const outline = (page: Page) => page.getByRole("list", { name: "Steps" }).getByRole("listitem");
const isOpen = (step: Locator) => expect(step).toHaveAttribute("aria-pressed", "true");

test("finished steps fold when asked, never hide trouble, and hold still under the pointer", async ({
  open,
  startRun,
  signalbox: { colleague },
}) => {
  const steps = Array.from({ length: 16 }, (_, n) => ({
    id: `s${n}`,
    tool: "look",
    args: { order: 1000 + n },
    depends_on: n === 0 ? [] : [`s${n - 1}`],
    requires_approval: n === 13,
  }));
  const run = await startRun({ goal: "Walk the line", tools: [LOOK], steps });
  async function finish(times: number) {
    for (let n = 0; n < times; n++) await run.report((await run.next())[0], { ok: true, output: { found: n + 1 } });
  }
  await finish(9);
  const page = await open("operator", `/runs/${run.id}`);
  const fold = node(page, /^9 finished steps/);
  await fold.hover();
  const places = () => Promise.all([fold, node(page, /^s12,/)].map((each) => each.boundingBox()));
  const before = await places();
  await finish(4);
  await expect(node(page, "s13, Needs approval")).toBeVisible();
  expect(await places()).toEqual(before);
  await expectAccessible(page);

  await page.keyboard.press("f");
  await node(page, /^12 finished steps/).press("Enter");
  await expect(node(page, "s0, Succeeded")).toBeFocused();
  await page.keyboard.press("t");
  await isOpen(node(page, "s13, Needs approval"));
  await expect(node(page, "s13, Needs approval")).toBeInViewport();

  await page.keyboard.press("f");
  await page.keyboard.press("/");
  await page.keyboard.type("100");
  await page.keyboard.press("Enter");
  await expect(page.getByText("1 of 10")).toBeVisible();
  await page.keyboard.press("]");
  await isOpen(node(page, "s1, Succeeded"));
  await expect(node(page, "s1, Succeeded")).toBeInViewport();

  await page.keyboard.press("Escape");
  await expect(page.getByText("10 found")).toBeVisible();
  await page.keyboard.press("f");
  await node(page, /^12 finished steps/).hover();
  const operations = [{ operation: "RETRY", target_step_id: "s11", rollback: true }];
  const { body: patch } = await colleague.post(`/runs/${run.id}/overrides`, { type: "REDIRECTION", operations });
  expect((await colleague.post(`/patches/${patch.id}/approve`, { digest: patch.digest })).status).toBe(200);
  await run.report((await run.next())[0], { ok: false, error: { message: "Gone", retryable: false } });
  await expect(node(page, "12 steps, Failed ×2: s11")).toBeVisible();
  await page.getByRole("heading", { name: "Walk the line" }).hover();
  await expect(node(page, "s11, Failed")).toBeInViewport();
});

test("on a phone, the outline tells order, data flow, branches and spread, beside the conversation @extra", async ({
  open,
  startRun,
  signalbox: { agent },
}) => {
  const run = await startRun({
    goal: "Report on sales",
    tools: [LOOK],
    steps: [
      { id: "mail", tool: "look", depends_on: ["sum"] },
      { id: "way", branches: ["api", "web"] },
      { id: "fetch", tool: "look", branch: "api" },
      { id: "scrape", tool: "look", branch: "web" },
      { id: "sum", tool: "look", args: { rows: { $from: ["fetch", "scrape"] } } },
    ],
  });
  await run.report((await run.next())[0], { ok: true, output: { file: "out.csv", rows: 0, bytes: 0 } });
  const page = await open("operator", "/runs");
  await page.setViewportSize(PHONE);
  await page.getByRole("link", { name: "Report on sales" }).click();
  await expect(outline(page)).toHaveText([
    /^way.*Decides between api and web/,
    /^fetch.*Held.*In branch api · Is chosen at way/,
    /^scrape.*Dormant.*In branch web/,
    /^sum.*Gets a doubtful output from fetch · Reads from scrape/,
    /^mail.*Runs after sum/,
  ]);
  await page.getByRole("searchbox").fill("held");
  await expect(outline(page)).toHaveCount(1);
  await outline(page).click();
  await expect(page.getByRole("group", { name: "Finding" })).toBeVisible();
  await expectAccessible(page);

  const call = { id: "one", type: "function", function: { name: "look", arguments: '{"month":12}' } };
  const messages = [{ role: "user", content: "<b>Sales</b>?" }, { role: "assistant", tool_calls: [call] }, [7]];
  await agent.post(`/runs/${run.id}/context`, { messages });
  await button(page, "Conversation").click();
  await expect(page.getByRole("region", { name: "Conversation" })).toContainText(
    /user.*<b>Sales<\/b>\?.*assistant.*Calls lookmonth12.*Message.*7/s,
  );
  await expectAccessible(page);
});

test("a huge output, a long name and right-to-left text break no layout, and the plan downloads exactly", async ({
  open,
  startRun,
}) => {
  const [tool, title] = ["t".repeat(300), "\u202eאבג מילה ארוכה ".repeat(30)];
  const plan = {
    goal: title,
    external_id: "odd",
    labels: { [tool]: title },
    tools: [{ ...LOOK, name: tool }],
    steps: [
      { id: "read", title, tool },
      { id: 'say "hi"', tool, args: { id: "BIG" }, depends_on: ["read"] },
    ],
  };
  const run = await startRun(JSON.stringify(plan).replace('"BIG"', "3544790567247868102"));
  await startRun({ goal: "Help out", open: true, parent_run_id: run.id });
  await run.report((await run.next())[0], { ok: true, output: "x".repeat(5_000_000) });
  const page = await open("operator", `/runs/${run.id}?step=read`);
  await expect(page.getByRole("group", { name: "The step's output" })).toContainText("characters left");

  const reads: string[] = [];
  page.on("request", (request) => reads.push(new URL(request.url()).pathname));
  await run.next();
  await expect(node(page, 'say "hi", Running')).toBeVisible();
  expect(reads.filter((path) => path.endsWith(run.id) || path.includes("/steps/"))).toEqual([]);

  const scrollsSideways = () =>
    page.evaluate(() =>
      [...document.querySelectorAll("html, main, main *")]
        .filter((each) => each.matches("html, main") || getComputedStyle(each).overflowX === "auto")
        .filter((each) => each.scrollWidth > each.clientWidth)
        .map((each) => each.className),
    );
  for (const size of [page.viewportSize()!, PHONE]) {
    await page.setViewportSize(size);
    await button(page, "Outline").click();
    await outline(page).first().click();
    await expect(page.getByRole("group", { name: "The step's output" })).toBeVisible();
    expect(await scrollsSideways()).toEqual([]);
    await button(page, "Close the step").click();
    await expect(page.getByRole("list", { name: "Sub-agents" })).toContainText(/Help out.*last heard/);
    expect(await scrollsSideways()).toEqual([]);
  }

  const download = page.waitForEvent("download");
  await button(page, "Download the plan").click();
  const again = await startRun(readFileSync(await (await download).path(), "utf8"));
  expect(stringifyJson((await again.step('say "hi"')).args)).toBe('{"id":3544790567247868102}');
});
