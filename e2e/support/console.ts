import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";

const AXE_SOURCE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");
const RULES = {
  light: { type: "tag", values: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] },
  // The themes differ only in their colours, and these are the rules among those above that read colours.
  dark: { type: "rule", values: ["color-contrast", "link-in-text-block"] },
};

export const button = (scope: Page | Locator, name: string) => scope.getByRole("button", { name, exact: true });
export const rows = (page: Page) => page.getByRole("region", { name: "Items" }).getByRole("link");
export const changes = (page: Page) => page.getByRole("list", { name: "Changes" });
export const node = (page: Page, name: string | RegExp) => page.getByRole("application").getByRole("button", { name });

export function goTo(page: Page, name: string) {
  return page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
}

export async function say(page: Page, sentence: string, box = /^Say what/) {
  await page.getByRole("textbox", { name: box }).fill(sentence);
  await page.keyboard.press("Enter");
}

export async function approveAsReviewer(page: Page, label = "Approve patch") {
  await button(page, label).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: /^Approve/ }).click();
  await expect(dialog).toBeHidden();
}

export async function expectAccessible(page: Page) {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE_SOURCE);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(async (runOnly) => {
      const { violations } = await (window as any).axe.run({ runOnly, resultTypes: ["violations"] });
      return violations.flatMap(({ id, nodes }) => nodes.map((each) => `${id}: ${each.html}\n${each.failureSummary}`));
    }, RULES[colorScheme]);
    expect.soft(found, `${page.url()}, ${colorScheme}`).toEqual([]);
  }
}
