import { expect, test } from "@playwright/test";
import { createClient } from "../test/support/client";
import { startScriptedModel } from "../test/support/scripted-model";
import { expectAccessible, goTo, node, rows } from "./support/console";
import { serve, signInByLink } from "./support/signalbox";

const JUDGEMENT = {
  summary: "The letter is in the wrong language.",
  steps: [
    {
      step_id: "write",
      status: "failure",
      failure_mode: "wrong_language",
      evidence: [{ path: "", quote: "Yours faithfully", note: "The closing is English" }],
      degradation_details: { expected: "A letter in French", actual: "A letter in English", gap: "Not translated" },
      recoverable: true,
      recommended_action: "retry",
    },
  ],
};

test("the model's work shows: an output being judged, its evidence, and replies that were of no use @extra", async ({
  page,
}) => {
  const model = await startScriptedModel();
  const signalbox = await serve("embedded", { OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" });
  let judge = () => {};
  const judged = new Promise<void>((resolve) => (judge = resolve));
  model.reply("output-check", () => judged.then(() => ({ json: JUDGEMENT })));
  model.always("dead-end", { text: "Hard to say" });
  try {
    const agent = createClient(signalbox.url, await signalbox.keyFor("writer"));
    async function runFirstStep(goal: string, steps: object[], result: object) {
      const { id } = (await agent.post("/runs", { goal, tools: [{ name: "work", effect: "read" }], steps })).body;
      const [task] = (await agent.post(`/runs/${id}/next`, {})).body.tasks;
      await agent.post(`/attempts/${task.attempt_id}/result`, result);
      return id;
    }
    await signInByLink(page, await signalbox.linkFor("operator"));

    const letter = `${"Your order has left our warehouse and will reach you soon.\n".repeat(60)}Yours faithfully, the shop`;
    const steps = [{ id: "write", tool: "work", success_criteria: "The letter is in French" }];
    const id = await runFirstStep("Write to the customer", steps, { ok: true, output: letter });
    await page.goto(`${signalbox.url}/runs/${id}?step=write`);
    await expect(node(page, "write, Checking")).toBeVisible();
    await expect(page.getByText("The model is judging its output")).toBeVisible();
    judge();
    const finding = page.getByRole("group", { name: "Finding" });
    await expect(finding).toContainText(/wrong_language.*Found by the model.*Judged by the model/s);
    await expect(finding.locator("mark")).toHaveText("Yours faithfully");
    await expect(finding.locator("mark")).toBeInViewport();
    await expectAccessible(page);

    const fork = [
      { id: "source", branches: ["api", "web"] },
      { id: "fetch", tool: "work", branch: "api" },
      { id: "scrape", tool: "work", branch: "web" },
    ];
    await runFirstStep("Find the price", fork, { ok: false, error: { message: "410 Gone", retryable: false } });
    await goTo(page, "Queue");
    await rows(page).filter({ hasText: "Dead end" }).click();
    await expect(page.getByRole("list", { name: "The model's tries" })).toContainText(/Not usable.*Not usable/s);
    await expect(node(page, "fetch, Dead end: 410 Gone")).toBeVisible();
    await expect(page.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
    await expectAccessible(page);
  } finally {
    judge();
    await signalbox.stop();
    await model.close();
  }
});
