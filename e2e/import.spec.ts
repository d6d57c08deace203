import { expect, test as alone, type Page } from "@playwright/test";
import { button, expectAccessible, goTo, node } from "./support/console";
import { test } from "./support/fixtures";
import { serve, signInByLink } from "./support/signalbox";

function trace(goal: string, ...calls: [tool: string, args: object, output: object][]) {
  const turns = calls.flatMap(([name, args, output], index) => [
    {
      role: "assistant",
      tool_calls: [{ id: `call_${index}`, type: "function", function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: "tool", tool_call_id: `call_${index}`, content: JSON.stringify(output) },
  ]);
  return JSON.stringify({ messages: [{ role: "user", content: goal }, ...turns] });
}

const TRACES = [
  trace("Quote the price of a lamp", ["get_price", { item: "lamp" }, { price: 12 }]),
  '{"messages": [{"role": "user", "content": "Cut o',
  trace(
    "Book a courier for parcel 88",
    ["book_courier", { parcel: 88 }, { success: false, error: "No driver is free", ref: "BKG-48213" }],
    ["get_weather", { city: "Leeds" }, { sky: "clear" }],
    ["print_label", { ref: "BKG-48213" }, { label: "LBL-90417" }],
    ["email_customer", { label: "LBL-90417" }, { sent: true }],
  ),
].join("\n");

async function drop(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    ({ name, text }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    { name, text },
  );
  await page.getByText("Drop a trace").dispatchEvent("drop", { dataTransfer });
}

test("a dropped trace gives runs with findings first, names its damaged line, and shows the cascade", async ({
  open,
}) => {
  const page = await open("operator", "/runs");
  await expect(page.getByText("Drop a trace")).toBeVisible();
  await drop(page, "monday.jsonl", TRACES);
  const imported = page.getByRole("list", { name: "Imported runs" }).getByRole("link");
  await expect(imported).toHaveText([/Partial failure.*Book a courier.*4 calls/, /No findings.*Quote the price/]);
  await expect(page.getByRole("list", { name: "Damaged records" })).toContainText("Line 2:");
  const listed = page.getByRole("list", { name: "Runs", exact: true });
  await expect(listed).toContainText("ImportedBook a courier for parcel 88Partial failure");
  await expectAccessible(page);

  await imported.first().click();
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("Spreads to print_label, email_customer");
  await expect(node(page, "email_customer, Affected")).toBeVisible();
  await expect(node(page, "get_weather, Succeeded")).toBeVisible();
  await expect(page.getByText("Carries a doubtful output")).toBeVisible();
  await node(page, "book_courier, Failed silently").click();
  await expect(page.getByRole("group", { name: "Finding" }).locator("mark").first()).toBeVisible();
  await expect(page.getByRole("button", { name: /Pause|Abort|Draft patch|Accept|Roll back|Redo/ })).toHaveCount(0);

  const auditor = await open("auditor", new URL(page.url()).pathname);
  await expect(auditor.getByRole("list", { name: "Findings" })).toBeVisible();
  await expect(button(auditor, "Check run")).toHaveCount(0);
  await goTo(auditor, "Runs");
  await expect(auditor.getByRole("list", { name: "Runs" })).toContainText("Imported");
  await expect(auditor.getByText("Drop a trace")).toHaveCount(0);
});

alone("with no runs yet, a file is chosen by keyboard, and a refusal says why @extra", async ({ page }) => {
  const signalbox = await serve("embedded", { SIGNALBOX_MAX_IMPORT_BYTES: "5000" });
  async function choose(name: string, text: string) {
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Choose a file").press("Enter");
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }
  try {
    await signInByLink(page, await signalbox.linkFor("operator"));
    await goTo(page, "Runs");
    const alert = page.getByRole("region", { name: "Import" }).getByRole("alert");
    await choose("prices.csv", "name,price\nlamp,12\n");
    await expect(alert).toContainText(/prices\.csv failed.*OTLP/s);
    await expectAccessible(page);
    await choose("year.jsonl", `${TRACES}\n`.repeat(10));
    await expect(alert).toContainText("over the limit of 5,000 bytes");

    const held = page.waitForRequest("**/imports?*");
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await page.route("**/imports?*", (route) => released.then(() => route.continue()));
    await choose("monday.jsonl", TRACES);
    await held;
    await expect(page.getByRole("progressbar", { name: "Sending monday.jsonl" })).toBeVisible();
    release();
    await expect(alert).toContainText("2 runs, 1 with findings. 1 record could not be read.");
  } finally {
    await signalbox.stop();
  }
});
