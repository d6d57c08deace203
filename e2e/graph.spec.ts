import { expect, type Locator, type Page } from "@playwright/test";
import { stringifyJson } from "../lib/core/json";
import { button, changes, expectAccessible, node } from "./support/console";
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

async function drag(page: Page, from: { x: number; y: number }, to: { x: number; y: number }) {
  await page.mouse.move(from.x, from.y - 8);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up();
}

/** A point on a node's upright axis: 0 is its top and 1 its bottom. */
async function along(step: Locator, share: number) {
  const { x, y, width, height } = (await step.boundingBox())!;
  return { x: x + width / 2, y: y + height * share };
}

test("links are drawn, split and taken away on the graph, and the other steps stay where they are", async ({
  open,
  startRun,
}) => {
  const steps = ["load", 'a "b"', "mail"].map((id) => ({ id, tool: "fetch" }));
  const run = await startRun({ ...plan, steps });
  const page = await open("operator", `/runs/${run.id}`);
  const [load, odd, mail] = [node(page, /^load,/), node(page, /^a "b",/), node(page, /^mail,/)];
  const dialog = page.getByRole("dialog");
  const places = () => Promise.all([load.boundingBox(), mail.boundingBox()]);
  await load.hover();
  const before = await places();

  await drag(page, await along(load, 1), await along(odd, 0.3));
  await expect(dialog).toContainText(/a "b".{2} waits for .{2}load/);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: 'Make "a "b"" wait for "load"' })).toBeVisible();
  await approve(page);
  await expect(page.getByRole("img", { name: 'Runs after: load to a "b"' })).toBeAttached();
  expect(await places()).toEqual(before);

  await drag(page, await along(odd, 1), await along(load, 0.5));
  await button(dialog, "Show the diff").click();
  await expect(dialog.getByRole("alert")).toBeVisible();
  await button(dialog, "Cancel").click();

  const [start, end] = [await along(load, 1), await along(odd, 0)];
  await page.mouse.click((start.x + end.x) / 2, (start.y + end.y) / 2);
  await expect(button(page, "Remove link")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Insert a step").click();
  await dialog.getByLabel("Tool").selectOption("fetch");
  await propose(page, "fetch, Added");
  await expect(page.getByRole("heading", { name: 'Add "fetch" between "load" and "a "b""' })).toBeVisible();
  await approve(page);
  await expect(node(page, "fetch, Pending")).toBeVisible();
  expect(await places()).toEqual(before);

  const head = await along(odd, -0.1);
  await drag(page, head, { x: head.x + 200, y: head.y + 100 });
  await expect(dialog).toContainText("no longer waits for");
  await button(dialog, "Cancel").click();
  await odd.press("Enter");
  await button(page, "Remove the link from fetch").press("Enter");
  await propose(page, 'a "b", Changed');
  await approve(page);
  expect([(await run.step("fetch")).depends_on, (await run.step('a "b"')).depends_on]).toEqual([["load"], []]);
});

test("insert, reorder, reject and redo each show a diff, and change the plan once approved @extra", async ({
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

  await button(page.getByRole("application"), "Change").click();
  await page.getByRole("menuitem", { name: "Reject" }).click();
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

test("a big integer stays exact when a field and a list are edited, and a refusal keeps what was typed", async ({
  open,
  startRun,
}) => {
  const args = '{"id":3544790567247868102,"__proto__":1,"to":"a@example.com","cc":["x","y"]}';
  const run = await startRun(
    `{"goal":"Notify","tools":${JSON.stringify(plan.tools)},"steps":[{"id":"mail","tool":"send","args":${args}}]}`,
  );
  const page = await open("operator", `/runs/${run.id}`);
  const dialog = await start(page, "mail", "Edit arguments");
  const to = dialog.getByRole("textbox", { name: "to", exact: true });
  await to.fill("nobody");
  await button(dialog, "Remove item 1 of cc").click();
  await page.keyboard.press("Enter");
  await page.keyboard.type("007");
  await button(page, "Show the diff").click();
  await expect(dialog.getByRole("alert")).toContainText("@");
  await expect(to).toHaveValue("nobody");
  await page.reload();
  await button(page, "Edit arguments").click();
  await expect(to).toHaveValue("nobody");

  await to.fill("b@example.com");
  await propose(page, "mail, Changed");
  await expect(page.getByRole("list", { name: "Changed fields" }).getByRole("listitem")).toContainText([
    /^args\.to/,
    /^args\.cc/,
  ]);
  await expect(changes(page)).toContainText("3544790567247868102");
  await approve(page);
  expect(stringifyJson((await run.next())[0].args)).toBe(args.replace("a@", "b@").replace('"x","y"', '"y","007"'));
});

test("a plan of 1,000 steps opens at its trouble, and draws only what is in view", async ({ open, startRun }) => {
  const steps = Array.from({ length: 1000 }, (_, n) => ({
    id: `s${n}`,
    tool: "fetch",
    depends_on: n < 500 ? [] : [`s${n % 500}`, `s${(n * 7 + 1) % 500}`],
    requires_approval: n === 321,
  }));
  const run = await startRun({ ...plan, steps });
  const page = await open("operator", `/runs/${run.id}`);
  await expect(node(page, "s321, Needs approval")).toBeInViewport();
  expect(await node(page, /^s\d/).count()).toBeLessThan(200);

  await page.getByRole("searchbox").fill("s999");
  await page.keyboard.press("Enter");
  await expect(node(page, "s999, Pending")).toBeInViewport();
  await button(page, "Outline").click();
  await expect(page.getByRole("button", { name: /^s999/, pressed: true })).toBeInViewport();
});
