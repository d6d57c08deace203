import { expect, type Page } from "@playwright/test";
import { button } from "./console";

interface Startable {
  (plan: object): Promise<{
    id: string;
    next(): Promise<any[]>;
    report(task: any, result: object): Promise<void>;
    step(id: string): Promise<any>;
  }>;
}

export const members = (page: Page) => page.getByRole("list", { name: "Escalations of this incident" });
export const pane = (page: Page) => page.getByRole("article");

/** Calls of one tool share a cause, so each test names its own. */
export function gatedCall(tool: string, goal: string, args: object = {}, effect = "write") {
  return { goal, tools: [{ name: tool, effect }], steps: [{ id: "act", tool, args, requires_approval: true }] };
}

/** A run whose one step, `act`, has failed for good. The tool `spare` is there to patch it with. */
export async function failedRun(startRun: Startable, tool: string, order: number, message = "HTTP 503 for order") {
  const run = await startRun({
    goal: `Ship order ${order}`,
    tools: [tool, "spare"].map((name) => ({ name, effect: "read" })),
    steps: [{ id: "act", tool, args: { order } }],
  });
  const [task] = await run.next();
  await run.report(task, { ok: false, error: { message: `${message} ${order}`, retryable: false } });
  return run;
}

/** Presses a decision's key, once the console takes it. */
export async function press(page: Page, key: string, label: string) {
  await expect(button(page, label)).toBeEnabled();
  await page.keyboard.press(key);
}
