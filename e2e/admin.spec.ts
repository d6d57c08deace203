import { expect, test, type Page } from "@playwright/test";
import { Webhook } from "standardwebhooks";
import { createClient, type Client } from "../test/support/client";
import { startHttpReceiver, startMailReceiver, type HttpReceiver, type MailReceiver } from "../test/support/receivers";
import { startScriptedModel, type ScriptedModel } from "../test/support/scripted-model";
import { button, expectAccessible } from "./support/console";
import { gated } from "./support/fixtures";
import { serve, signIn, type Served } from "./support/signalbox";
import { tidy } from "./support/tidy";

// These tests share a server that may reach the receivers below. Each starts from the default policy, as an admin.
let signalbox: Served, agent: Client, colleague: Client, page: Page;
let hook: HttpReceiver, mailbox: MailReceiver, model: ScriptedModel;
const scriptErrors: Error[] = [];

test.beforeAll(async ({ browser }) => {
  [hook, mailbox, model] = await Promise.all([startHttpReceiver(), startMailReceiver(), startScriptedModel()]);
  signalbox = await serve("embedded", {
    SIGNALBOX_PRIVATE_DESTINATIONS: "127.0.0.1",
    SIGNALBOX_MESSAGE_DELAY_S: "0",
    OPENAI_BASE_URL: model.baseUrl,
    SIGNALBOX_MODEL: "scripted",
  });
  agent = createClient(signalbox.url, await signalbox.keyFor("refund-agent"));
  colleague = createClient(signalbox.url, await signalbox.tokenFor("admin", "colleague"));
  page = (await (await browser.newContext()).newPage()).on("pageerror", (error) => scriptErrors.push(error));
  await signIn(page.context(), await signalbox.linkFor("admin", "ada"));
});

test.beforeEach(() => become("admin"));

test.afterEach(async () => {
  await page.goto("about:blank");
  await page.setViewportSize({ width: 1440, height: 900 });
  await tidy(colleague);
  for (const received of [hook.posts, hook.answers, mailbox.mails]) received.length = 0;
  expect(scriptErrors.splice(0)).toEqual([]);
});

test.afterAll(async () => {
  await page.context().close();
  await signalbox.stop();
  await Promise.all([hook, mailbox, model].map((each) => each.close()));
});

const section = (name: string) =>
  page.getByRole("navigation", { name: "Admin sections" }).getByRole("link", { name }).click();
const dialog = () => page.getByRole("dialog");
const policy = async () => (await colleague.get("/policy")).body;
const become = (role: string) => colleague.post("/users", { email: "ada@example.com", role });
const LARGE_REFUNDS = { approval_rules: [{ name: "Large refunds", tools: ["refund"], condition: "amount > 500" }] };

async function addChannel(name: string, destination: object) {
  const { status, text } = await colleague.post("/channels", { name, destination });
  expect(status, text).toBe(201);
}

test("a rule is drafted, outlives an ended session, is tried on past runs, and then holds a call", async () => {
  const refund = async (amount: number) => {
    const plan = {
      goal: `Refund ${amount}`,
      tools: [{ name: "refund" }],
      steps: [{ id: "a", tool: "refund", args: { amount }, lease_s: 3600 }],
    };
    return (await agent.post(`/runs/${(await agent.post("/runs", plan)).body.id}/next`, {})).body.action;
  };
  expect([await refund(40), await refund(900)]).toEqual(["execute", "execute"]);
  await page.goto(`${signalbox.url}/admin/policy`);
  await button(page, "Add rule").click();
  await page.keyboard.type("Large refunds");
  await page.getByLabel("Tools", { exact: true }).fill("refund");
  const condition = page.getByLabel("Condition");
  await condition.fill("amount >");

  await page.context().clearCookies();
  await page.reload();
  await expect(page).toHaveURL(/sign-in/);
  await signIn(page.context(), await signalbox.linkFor("admin", "ada"));
  await page.goto(`${signalbox.url}/admin/policy`);
  await button(page, "Try and save…").click();
  await expect(condition).toHaveAccessibleDescription(/^This is not CEL/);
  await expect(condition).toBeFocused();
  await expectAccessible(page);

  await page.keyboard.press("End");
  await page.keyboard.type(" 500");
  await button(page, "Try and save…").click();
  await expect(dialog().getByRole("list", { name: "Examples" })).toHaveText(/^Newly heldrefund Refund 900$/);
  await expectAccessible(page);
  expect((await policy()).approval_rules).toEqual([]);
  await button(dialog(), "Save policy").click();
  await expect(page.getByRole("group", { name: "Draft" })).toBeHidden();
  expect([await refund(40), await refund(900)]).toEqual(["execute", "wait"]);
});

test("queues are saved after a lost connection, and never over a colleague's change unseen @extra", async () => {
  const { version } = (await colleague.put("/policy", LARGE_REFUNDS)).body;
  await page.goto(`${signalbox.url}/admin/queues`);
  await button(page, "Add queue").click();
  await page.keyboard.type("payments");
  await button(page, "Add route").click();
  await page.getByRole("checkbox", { name: "Moves money" }).check();
  await page.getByLabel("Critical: action").selectOption("reroute");
  await page.getByLabel("Critical: unit").selectOption("minute");
  await page.getByLabel("Critical: time").fill("90");
  await page.route("**/api/v1/policy", (route) => route.abort());
  await button(page, "Save policy").click();
  await expect(page.getByRole("group", { name: "Draft" })).toContainText("could not be reached");
  await page.unrouteAll();

  await colleague.put("/policy", { queues: [{ name: "support" }] });
  await expect(button(page, "See their change")).toBeVisible();
  await expectAccessible(page);
  await button(page, "See their change").click();
  await expect(dialog()).toContainText("Queue support");
  await button(dialog(), "Keep my draft").click();
  await button(page, "Save policy").click();
  await expect.poll(policy).toMatchObject({
    queues: [{ name: "payments" }],
    routing_rules: [{ queue: "payments", effects: ["financial"] }],
    deadlines: { CRITICAL: { after_s: 5400, action: "reroute", queue: "payments" } },
  });

  await section("Versions");
  const newest = page.getByRole("list", { name: "Versions" }).getByRole("listitem").first();
  await expect(newest).toContainText(
    new RegExp(`Version ${version + 2}ada@example.com.*AddedQueue payments.*RemovedQueue support`),
  );
  await expectAccessible(page);
  await button(page, `Restore version ${version}`).click();
  await button(dialog(), "Restore").click();
  await expect
    .poll(policy)
    .toMatchObject({ version: version + 3, queues: [], approval_rules: [{ name: "Large refunds" }] });
});

test("an admin adds and tests channels, and a draft holds no secret @extra", async () => {
  await page.goto(`${signalbox.url}/admin/channels`);
  await button(page, "Webhook").click();
  await dialog().getByLabel("Name").fill("Pager");
  await dialog().getByLabel("Address").fill(`${hook.url}/secret-path`);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).toMatch(/^(?!.*secret-path).*Pager/);
  await button(dialog(), "Add channel").click();
  const secret = await page.getByText(/^whsec_/).innerText();
  await button(page, "Send a test").click();
  await expect(page.getByText("The test was delivered")).toBeVisible();
  expect(new Webhook(secret).verify(hook.posts[0]!.body, hook.posts[0]!.headers)).toMatchObject({
    type: "channel.test",
  });

  await button(page, "Add channel").click();
  await page.getByRole("menuitem", { name: "Email" }).click();
  const field = (label: string) => dialog().getByLabel(label, { exact: true });
  await field("Name").fill("On call");
  await field("To").fill("on-call@example.com, nope");
  await field("From").fill("signalbox@example.com");
  await field("SMTP server").fill("127.0.0.1");
  await field("Encryption").selectOption("none");
  await field("Port").fill(String(mailbox.port));
  await button(dialog(), "Add channel").click();
  await expect(field("To")).toHaveAccessibleDescription("Expected an email address");
  await expectAccessible(page);
  await button(dialog(), "Remove nope").click();
  await button(dialog(), "Add channel").click();
  await expect(page.getByRole("listitem", { name: "On call" })).toContainText("on-call@example.com");
  await expectAccessible(page);

  await section("Model");
  await button(page, "Test the model").click();
  await expect(page.getByRole("article").getByRole("alert")).toContainText("turned the request down");
  await expectAccessible(page);
});

test("a person is added and given another role, and a revoked key stops working", async () => {
  await page.goto(`${signalbox.url}/admin/people`);
  await page.getByLabel("Email").fill("lin@example.com");
  await button(page, "Add person").click();
  await expect(page.getByText("/sign-in#token=")).toBeVisible();
  await button(page, "Actions for lin@example.com").click();
  await page.getByRole("menuitem", { name: "Change role" }).click();
  await dialog().getByLabel("New role").selectOption("reviewer");
  await button(dialog(), "Change role").click();
  await expect(page.getByRole("list", { name: "People" })).toContainText(/lin@example.com\s*Reviewer/);

  await section("Agents");
  await button(page, "New key for refund-agent").click();
  const key = (await page.getByText("export SIGNALBOX_KEY=").innerText()).split("=").at(-1)!;
  await page.getByRole("tab", { name: "MCP" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(key);
  await expectAccessible(page);
  await button(page, `Revoke the key that ends in ${key.slice(-4)}`).click();
  await button(dialog(), "Revoke key").click();
  await expect.poll(async () => (await createClient(signalbox.url, key).get("/me")).status).toBe(401);
});

test("an auditor reads every section on a phone, and finds nothing that changes anything", async () => {
  await signalbox.keyFor(`وكيل-${"x".repeat(300)}`);
  const { version } = (await colleague.put("/policy", LARGE_REFUNDS)).body;
  await addChannel("Pager", { kind: "webhook", url: hook.url });
  await become("auditor");
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(`${signalbox.url}/admin`);
  const shows = {
    Overview: "1 approval rule",
    People: "colleague@example.com",
    Agents: "refund-agent",
    Approvals: "amount > 500",
    "Failure modes": "expect_mismatch",
    Queues: "No deadline",
    Versions: `Version ${version}`,
    Channels: "Pager",
    Model: "scripted",
    Privacy: "Until an admin erases them",
  };
  for (const [name, text] of Object.entries(shows)) {
    await section(name);
    const sheet = page.getByRole("article", { name });
    await expect(sheet).toContainText(text);
    await expect(sheet.locator("button, input, select, textarea")).toHaveCount(0);
    expect(await sheet.evaluate((box) => box.scrollWidth - box.clientWidth), name).toBe(0);
    if (name === "Channels") await expect(sheet).not.toContainText("127.0.0.1");
    if (["Overview", "People"].includes(name)) await expectAccessible(page);
  }
});

test("an operator redelivers a dead letter, and no link of a message decides anything", async () => {
  await addChannel("Pager", { kind: "webhook", url: hook.url });
  await addChannel("On call", mailbox.destination);
  await become("operator");
  hook.answers.push({ status: 400, body: "For admins only" });
  const { id } = (await agent.post("/runs", gated("Archive the ledger"))).body;
  await page.goto(`${signalbox.url}/deliveries`);
  const dead = page.getByRole("region", { name: "Dead letters" });
  await expect(dead).toContainText("The receiver answered 400 Bad Request.");
  await expect(dead).not.toContainText("For admins only");
  await expectAccessible(page);
  await dead.getByRole("button", { name: /^Redeliver/ }).click();
  await expect(dead).toBeHidden();
  await expect.poll(() => [hook.posts.length, mailbox.mails.length]).toEqual([2, 1]);

  const { url, fingerprint } = hook.posts[1]!.json.data;
  expect(mailbox.mails[0]!.html).toContain(`href="${url}"`);
  const record = async () => (await colleague.get(`/audit?run_id=${id}`)).body.data;
  const before = await record();
  const approve = page.getByRole("button", { name: /^Approve (1 )?call$/ });
  for (const link of [`${signalbox.url}/?incident=${fingerprint}`, url]) {
    for (const method of ["HEAD", "GET", "GET"])
      expect((await page.request.fetch(link, { method })).status()).toBe(200);
    await page.goto(link);
    await expect(approve).toBeEnabled();
  }
  expect(await record()).toEqual(before);
  await approve.click();
  await expect.poll(async () => (await agent.post(`/runs/${id}/next`, {})).body.action).toBe("execute");
});
