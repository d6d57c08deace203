import { expect } from "@playwright/test";
import { button, rows, say } from "./support/console";
import { gated, test } from "./support/fixtures";
import { gatedCall } from "./support/queue";

test("nine tabs share one stream, which another takes over when its tab closes", async ({
  open,
  startRun,
  signalbox,
}) => {
  const first = await open("operator", "/runs");
  await expect(first.getByRole("heading", { name: "Runs" })).toBeVisible();
  const context = first.context();
  let streams = 0;
  context.on(
    "request",
    (request) => (streams += Number(request.url().endsWith("/events") && request.frame().page() !== first)),
  );
  let last = first;
  for (let tab = 2; tab <= 9; tab++) await (last = await context.newPage()).goto(signalbox.url);

  const run = await startRun(gated("Seen in the ninth tab"));
  await button(last, "Approve call").click();
  await expect.poll(async () => (await run.step("act")).status).toBe("pending");
  expect(streams).toBe(0);

  await first.close();
  await expect.poll(() => streams).toBe(1);
  await startRun(gated("Seen after the first tab closed"));
  await expect(rows(last)).toHaveText([/after the first tab closed/]);
});

test("a lost connection or a failing server is shown, keeps what was typed, and mends itself", async ({
  open,
  startRun,
  signalbox,
}) => {
  await startRun(gated("Before the outage"));
  const page = await open("operator", "/");
  await expect(button(page, "Approve call")).toBeEnabled();
  await signalbox.whileDown(async () => {
    await expect(page.getByText("Connection lost")).toBeVisible();
    await say(page, "skip it");
    await expect(page.getByText("Signalbox could not be reached")).toBeVisible();
  });
  await startRun(gatedCall("later", "After the outage"));
  await expect(rows(page)).toHaveCount(2);
  await expect(page.getByText("Connection lost")).toBeHidden();
  await expect(page.getByRole("textbox", { name: /^Say what/ })).toHaveValue("skip it");

  await page.route("**/api/v1/incidents?*", (route) => route.fulfill({ status: 502, body: "Bad Gateway" }));
  await startRun(gatedCall("unseen", "While the list fails"));
  await expect(page.getByText("Signalbox is failing to answer")).toBeVisible();
  await page.unrouteAll();
  await startRun(gatedCall("seen", "Once it answers"));
  await expect(rows(page)).toHaveCount(4);
  await expect(page.getByText("may be out of date")).toBeHidden();
});
