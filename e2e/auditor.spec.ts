import { expect, test, type Page } from "@playwright/test";
import { storeLongRun } from "../bench/long-run";
import { SYSTEM, type PersonRole } from "../lib/core/actor";
import { addAgent } from "../lib/server/access/agents";
import { addUser } from "../lib/server/access/users";
import { closeServices, openServices } from "../lib/server/services";
import { readSettings } from "../lib/server/settings";
import { createClient } from "../test/support/client";
import { anyDatabase, createStore } from "../test/support/stores";
import { button, expectAccessible, node } from "./support/console";
import { driveRun, type Cast } from "./support/drive-run";
import { startRefundModel } from "./support/refund-model";
import { serve, signIn } from "./support/signalbox";

const SENTENCE = "Pay by wire, the card gateway is down";
const LONG_TOOL = "x".repeat(300);
const RIGHT_TO_LEFT = "החזר כספי עבור הזמנה 1042";

// One record is written once, and one auditor reads it in every test.
let url: string;
let page: Page;
let clients: Cast;
let longRun: string;
let refund: { id: string; digest: string; head: string };
const stops: (() => Promise<unknown>)[] = [];
const errors: Error[] = [];

test.beforeAll(async ({ browser }) => {
  const store = await createStore(anyDatabase);
  const services = await openServices(readSettings({ ...store.env, SIGNALBOX_LOG_LEVEL: "error" }));
  longRun = await storeLongRun(services, 200, 50);
  const tokens = await services.database.transaction(async (tx) => {
    const person = async (role: PersonRole) =>
      (await addUser(tx, SYSTEM, { email: `${role}@example.com`, role, token: true }, "http://localhost")).token!;
    const agent = (await addAgent(tx, SYSTEM, "refunds")).key;
    return {
      agent,
      operator: await person("operator"),
      reviewer: await person("reviewer"),
    };
  });
  await closeServices(services);

  const model = await startRefundModel();
  const served = await serve(anyDatabase, {
    ...store.env,
    OPENAI_BASE_URL: model.baseUrl,
    SIGNALBOX_MODEL: "scripted",
  });
  stops.push(served.stop, model.close, store.remove);
  url = served.url;
  clients = Object.fromEntries(Object.entries(tokens).map(([who, token]) => [who, createClient(url, token)])) as never;
  refund = await recordRefund();

  page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error));
  await signIn(page.context(), await served.linkFor("auditor"));
});

test.afterEach(() => expect(errors.splice(0)).toEqual([]));

test.afterAll(async () => {
  await page?.close();
  for (const stop of stops) await stop();
});

async function recordRefund() {
  const run = await driveRun(clients, {
    goal: "Refund order 1042",
    tools: [
      { name: "get_order", effect: "read" },
      { name: "card_refund", effect: "financial" },
      { name: "wire_transfer", effect: "financial" },
    ],
    steps: [
      { id: "order", title: "Look the order up", tool: "get_order" },
      { id: "refund", title: "Pay back", tool: "card_refund", args: { amount: { $from: "order", path: "/total" } } },
    ],
  });
  await run.succeed({ total: 89.9 });
  await run.fail("NorthPay refused the card");
  await expect.poll(async () => (await run.escalation()).source).toBe("model");
  const patch = await run.patch("refund", SENTENCE);
  await run.succeed({ transfer: "T-1" });
  return { id: run.id, digest: patch.digest, head: (await run.lastEvent()).hash };
}

const slider = () => page.getByRole("slider");
const figure = (name: string) => page.getByRole("region", { name, exact: true });

test("the history narrows by person and run, and a decision tells its whole story", async () => {
  const verified: (string | null)[] = [];
  page.on("request", (request) => {
    const { pathname, searchParams } = new URL(request.url());
    if (pathname.endsWith("/audit/verify")) verified.push(searchParams.get("run_id"));
  });
  await page.goto(`${url}/history`);
  await expect(page.getByText(/^The seal on 20,\d+ events holds/)).toBeVisible();
  await button(page, "Person").click();
  await page.getByRole("option", { name: "reviewer@example.com" }).click();
  await button(page, "Run").click();
  await page.getByRole("option", { name: "Refund order 1042" }).click();
  await page.getByRole("combobox", { name: "Risk" }).selectOption("high");
  await expect(page).toHaveURL(`${url}/history?actor=reviewer%40example.com&run_id=${refund.id}&risk=high`);
  await expect(page.locator("[data-row]")).toHaveText([/approved a high-risk patch/]);
  await expect(page.getByText("This run's record verifies.")).toBeVisible();
  expect(verified, "a long record is read through only on request").toEqual([refund.id]);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Whole story" }).click();
  await expect(figure("In short").getByRole("definition")).toContainText([
    "Cannot be retried",
    SENTENCE,
    "Asked 2 times; 1 usable",
    "Passed it, at high risk",
    "reviewer@example.com (reviewer) approved",
    refund.digest,
  ]);
  await expect(page.getByRole("list", { name: "Story" }).locator("> li")).toContainText([
    /What people were shown.*89\.9.*NorthPay refused the card/,
    "The card gateway cannot reach NorthPay.",
    SENTENCE,
    /try 1 was not usable.*unknown_tool/,
    "try 2 passed",
    /passed the validator.*wire_transfer/,
    "approved a high-risk patch",
  ]);
  await expectAccessible(page);
});

test("a replay shows the graph and a step as they were, by keyboard and by address", async () => {
  await page.goto(`${url}/runs/${refund.id}/replay`);
  await expect(node(page, /Look the order up/)).toContainText("Pending");
  await page.keyboard.press("j");
  await expect(node(page, /Look the order up/)).toContainText("Running");
  await page.keyboard.press("Shift+J");
  await expect(node(page, /Pay back/)).toContainText(/card_refund.*Failed/);
  await node(page, /Pay back/).click();
  await expect(figure("The step at this event")).toContainText("NorthPay refused the card");
  await expect(page).toHaveURL(/seq=6/);
  await page.reload();
  await expect(page.getByText("to a person: cannot be retried").first()).toBeVisible();
  await expect(figure("The step at this event")).toContainText("NorthPay refused the card");
  await expectAccessible(page);

  await slider().press("End");
  await expect(node(page, /Pay back/)).toContainText(/wire_transfer.*Succeeded/);
  await expect(figure("The step at this event")).toContainText("T-1");
  await button(page, "Close the step").click();
  await slider().press("ArrowLeft");
  await button(page, "Play").click();
  await expect(page.getByRole("list", { name: "This event" })).toContainText("finished the run");
  await expect(button(page, "Play")).toBeVisible();
});

test("the evidence names who approved what on which digest, and prints in place of the console", async () => {
  await page.goto(`${url}/runs/${refund.id}/evidence`);
  const sheet = page.getByRole("article");
  await expect(sheet).toContainText(new RegExp(`record verifies.*${refund.head}`));
  const approval = page.getByRole("list", { name: "Decisions" }).getByRole("listitem").last();
  await expect(approval).toContainText(
    new RegExp(`reviewer@example.com.*approved a high-risk patch.*${refund.digest}`),
  );
  await expect(page.getByRole("list", { name: "Calls with side effects" }).getByRole("listitem")).toHaveText([
    /card_refund.*Failed.*89\.9.*No approval was asked for/,
    /wire_transfer.*Succeeded.*89\.9.*patch that reviewer@example.com/,
  ]);
  await expectAccessible(page);

  const many = await driveRun(clients, {
    goal: "Save sixty things",
    tools: [{ name: "save" }],
    steps: Array.from({ length: 60 }, (_, index) => ({ id: `s${index}`, tool: "save" })),
  });
  await many.take(60);
  await page.goto(`${url}/runs/${many.id}/evidence`);
  await expect(page.getByRole("button", { name: "Show more (10 left)" })).toBeVisible();
  // Added after the page's own listener, so it sees what is printed.
  await page.evaluate(() =>
    addEventListener(
      "beforeprint",
      () => (document.title = `${document.querySelectorAll(".print-sheet li").length} rows`),
    ),
  );
  const pages = (await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g)!;
  await expect(page).toHaveTitle("60 rows");
  expect(pages.length).toBeGreaterThan(4);
  await clients.operator.post(`${many.path}/abort`, {});
});

test("insights count what happened, lead to it, and claim nothing of days with nothing", async () => {
  await page.goto(`${url}/insights`);
  await expect(figure("Patches valid at the first try")).toContainText("0% 0 of 1");
  await expect(figure("Patches approved unchanged")).toContainText("100% 1 of 1");
  await expect(figure("Backtrack accuracy")).toContainText("No backtrack came to an end");
  await expect(figure("Model time").getByRole("row", { name: /Drafting patches/ })).toContainText("250%");
  await expectAccessible(page);

  await figure("By tool").getByRole("link", { name: "card_refund" }).click();
  await expect(page.locator("[data-row]")).toHaveText([/brought the card_refund call to a person/]);

  await page.goto(`${url}/insights?from=2020-01-01&to=2020-01-31`);
  await expect(figure("Time to decide")).toContainText("Nobody resolved an escalation");
  expect(await figure("Figures").textContent()).not.toMatch(/\d/);
});

test("a run of 20,000 events opens at its newest page, and fetches more only on demand", async () => {
  const asked: URL[] = [];
  const answers: Promise<number>[] = [];
  await page.route("**/api/v1/audit?*", async (route) => {
    asked.push(new URL(route.request().url()));
    if (asked.at(-1)!.searchParams.has("cursor")) {
      // A change elsewhere, which the page hears of while the next page loads, must not cancel that.
      const heard = page.waitForResponse(/api\/v1\/(?!audit)/);
      await driveRun(clients, { goal: "Something else", open: true });
      await heard;
    }
    const response = await route.fetch();
    answers.push(response.json().then(({ data }) => data.length));
    await route.fulfill({ response });
  });
  await page.goto(`${url}/history?run_id=${longRun}&kind=all`);
  await expect(page.locator("[data-row]").first()).toContainText("finished the run");
  await expect(page.getByText("20,002 events checked")).toBeVisible();
  await expect(page.locator("[data-row]")).toHaveCount(50);
  expect(asked.filter(({ searchParams }) => searchParams.has("cursor"))).toEqual([]);
  await button(page, "Load more").click();
  await expect(page.locator("[data-row]")).toHaveCount(100);

  await page.getByRole("link", { name: "Replay", exact: true }).click();
  await expect(page.getByText("0 of 200 steps finished")).toBeVisible();
  asked.length = 0;
  // All of these come while the first is still loading, so only it and the last are fetched.
  await slider().evaluate(async (input: HTMLInputElement) => {
    for (const seq of [3000, 1000, 2500, 1500, 2001]) {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")!.set!.call(input, seq);
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await Promise.resolve();
    }
  });
  await expect(page.getByText("20 of 200 steps finished")).toBeVisible();
  expect(asked.length).toBeLessThanOrEqual(2);
  expect(Math.max(...(await Promise.all(answers)))).toBe(50);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a 5 MB output, a 300-character tool name and right-to-left text break no layout on a phone", async () => {
  const run = await driveRun(clients, {
    goal: RIGHT_TO_LEFT,
    tools: [{ name: LONG_TOOL }],
    steps: [{ id: "big", tool: LONG_TOOL, args: { text: RIGHT_TO_LEFT.repeat(400) }, requires_approval: true }],
  });
  const gate = await run.approveCall(RIGHT_TO_LEFT);
  await run.succeed({ text: "y".repeat(5_000_000) });
  const { seq } = await run.lastEvent();

  await page.setViewportSize({ width: 390, height: 800 });
  for (const [path, shown] of [
    [`/history?run_id=${run.id}&kind=all&tool=${LONG_TOOL}`, "succeeded"],
    [`/history?escalation_id=${gate.id}`, "On digest"],
    [`${run.path}/replay?seq=${seq}&step=big`, "yyyy"],
    [`${run.path}/evidence`, "Cut here."],
    ["/insights", LONG_TOOL.slice(0, 100)],
  ] as const) {
    await page.goto(url + path);
    await expect(page.getByText(shown).first()).toBeVisible();
    const scrollingSideways = await page.evaluate(() =>
      [
        ...document.querySelectorAll(
          "main, main :not(.react-flow *, .react-flow, .truncate, [class*=sr-only], [class*=line-clamp])",
        ),
      ]
        .filter((each) => getComputedStyle(each).overflowX !== "visible" && each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.outerHTML.slice(0, 200)),
    );
    expect.soft(scrollingSideways, path).toEqual([]);
  }
});
