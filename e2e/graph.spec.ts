import { expect, type Page } from "@playwright/test";
import { stringifyJson } from "../lib/core/json";
import { button, changes, node } from "./support/console";
import { test } from "./support/fixtures";

const plan = {
  goal: "Publish the report",
  tools: [
    { name: "fetch", effect: "read" },
    { name: "send", input_schema: { type: "object", properties: { to: { type: "string", pattern: "@" } } } },
  ],
  steps: [
    { id: "load", tool: "fetch" },
    { id: "mail", tool: "send", args: { to: "a@example.com", body: { $from: "load" } } },
    { id: "chat", tool: "send", depends_on: ["load"] },
  ],
};

async function start(page: Page, step: string, action: string) {
  await node(page, new RegExp(`^${step},`)).press("Enter");
  await button(page, action).click();
  return page.getByRole("dialog");
}

async function propose(page: Page, marked: string) {
  await button(page, "Show the diff").click();
  await expect(node(page, marked)).toBeVisible();
}

async function approve(page: Page) {
  await button(page, "Approve patch").click();
  await expect(page.getByRole("application", { name: "The plan", exact: true })).toBeVisible();
}

test("insert, reorder, reject and redo each show a diff, and change the plan once approved", async ({
  open,
  startRun,
}) => {
  const run = await startRun(plan);
  const page = await open("operator", `/runs/${run.id}`);
  const place = await node(page, "mail, Pending").boundingBox();
  await run.report((await run.next())[0], { ok: true, output: "figures" });
  await expect(node(page, "load, Succeeded")).toBeVisible();
  expect(await node(page, "mail, Pending").boundingBox()).toEqual(place);

  const insert = await start(page, "mail", "Insert");
  await insert.getByLabel("Tool").selectOption("fetch");
  await insert.getByLabel("Place").selectOption("before");
  await propose(page, "fetch, Added");
  expect(await run.step("fetch")).toBeUndefined();
  await approve(page);
  expect([(await run.step("fetch")).depends_on, (await run.step("mail")).depends_on]).toEqual([["load"], ["fetch"]]);

  await (await start(page, "chat", "Reorder")).getByLabel("mail").check();
  await propose(page, "chat, Changed");
  await approve(page);
  expect((await run.step("chat")).depends_on).toEqual(["load", "mail"]);

  await start(page, "chat", "Reject");
  await propose(page, "chat, Removed");
  await approve(page);
  expect(await run.step("chat")).toBeUndefined();

  await start(page, "load", "Redo");
  await propose(page, "load, Runs again");
  await approve(page);

  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  expect(await run.next()).toEqual([]);
  await button(page, "Resume").click();
  await expect(button(page, "Pause")).toBeVisible();
  expect(await run.next()).toMatchObject([{ step_id: "load" }]);
});

test("a big integer stays exact when another field is edited, and a refusal keeps what was typed", async ({
  open,
  startRun,
}) => {
  const args = '{"id":3544790567247868102,"__proto__":1,"to":"a@example.com"}';
  const run = await startRun(
    `{"goal":"Notify","tools":${JSON.stringify(plan.tools)},"steps":[{"id":"mail","tool":"send","args":${args}}]}`,
  );
  const page = await open("operator", `/runs/${run.id}`);
  const dialog = await start(page, "mail", "Edit arguments");
  const to = dialog.getByRole("textbox", { name: "to", exact: true });
  await to.fill("nobody");
  await button(page, "Show the diff").click();
  await expect(dialog.getByRole("alert")).toContainText("@");
  await expect(to).toHaveValue("nobody");

  await to.fill("b@example.com");
  await propose(page, "mail, Changed");
  await expect(page.getByRole("list", { name: "Changed fields" }).getByRole("listitem")).toHaveText([/^args\.to/]);
  await expect(changes(page)).toContainText("3544790567247868102");
  await approve(page);
  expect(stringifyJson((await run.next())[0].args)).toBe(args.replace("a@", "b@"));
});

test("a plan of 2,500 steps opens at its trouble, and draws only what is in view", async ({ open, startRun }) => {
  const steps = Array.from({ length: 2500 }, (_, n) => ({
    id: `s${n}`,
    tool: "fetch",
    depends_on: n < 500 ? [] : [`s${n % 500}`, `s${(n * 7 + 1) % 500}`],
    requires_approval: n === 321,
  }));
  const run = await startRun({ ...plan, steps });
  const page = await open("operator", `/runs/${run.id}`);
  await expect(node(page, "s321, Needs approval")).toBeInViewport();
  expect(await node(page, /^s\d/).count()).toBeLessThan(200);

  await button(page, "Steps").click();
  await page.getByRole("searchbox").fill("s2499");
  await page.getByRole("button", { name: /^s2499/ }).click();
  await button(page, "Graph").click();
  await expect(node(page, "s2499, Pending")).toBeInViewport();
});
