import { chromium, type Page } from "@playwright/test";
import { driveRun, type Cast } from "../e2e/support/drive-run";
import { startRefundModel } from "../e2e/support/refund-model";
import { serve, signInByLink } from "../e2e/support/signalbox";
import type { Insights } from "../lib/contract/insights";
import type { Queryable } from "../lib/server/database/database";
import { closeServices, openServices } from "../lib/server/services";
import { readSettings } from "../lib/server/settings";
import { createClient } from "../test/support/client";
import { createStore, hasPostgres } from "../test/support/stores";
import { storeLongRun } from "./long-run";
import { percentile, spread, type Figure } from "./measure";

const STEPS = 5000;
const ROUNDS = 5;
const MOVES = 20;
const ESCALATIONS = 100_000;
const IN_EACH_RUN = 10;

/** A run of 20,002 events in Chromium, with the page's files cached; then Insights over 100,000 escalations. */
export async function benchHistory(): Promise<Figure[]> {
  if (!hasPostgres) {
    console.error("Skipped the history, which is measured on PostgreSQL: there is none.");
    return [];
  }
  const browser = await chromium.launch({ executablePath: process.env.SIGNALBOX_CHROMIUM || undefined });
  const store = await createStore("postgres");
  const services = await openServices(readSettings({ ...store.env, SIGNALBOX_LOG_LEVEL: "error" }));
  const model = await startRefundModel();
  const served = await serve("postgres", { ...store.env, OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" });
  try {
    const runId = await storeLongRun(services, STEPS, 2);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await signInByLink(page, await served.linkFor("auditor"));
    const figures = await readLongRun(page, served.url, runId);
    await page.close();

    const cast = {
      agent: createClient(served.url, await served.keyFor("bench")),
      operator: createClient(served.url, await served.tokenFor("operator", "operator")),
      reviewer: createClient(served.url, await served.tokenFor("reviewer", "reviewer")),
    };
    await seedEscalations(services.database, cast);
    return [...figures, ...(await countInsights(cast))];
  } finally {
    await browser.close();
    await served.stop();
    await model.close();
    await closeServices(services);
    await store.remove();
  }
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function readLongRun(page: Page, url: string, runId: string): Promise<Figure[]> {
  // Looked for at each frame, where a locator would look ever more seldom.
  const shown = (selector: string, text: string): Promise<unknown> =>
    page.waitForFunction(
      (sought) => document.querySelector(sought.selector)?.textContent.includes(sought.text),
      { selector, text },
      { timeout: 120_000 },
    );
  const open = async (path: string, selector: string, text: string): Promise<number> => {
    const ms = await timed(() => page.goto(url + path, { waitUntil: "commit" }).then(() => shown(selector, text)));
    await shown("main", "record verifies");
    return ms;
  };
  const moveTo = (seq: number): Promise<number> =>
    timed(() =>
      page
        .getByRole("slider")
        .fill(String(seq))
        .then(() => shown("ol [aria-current=true] span", String(seq))),
    );

  const openings: number[] = [];
  for (let round = 0; round < ROUNDS; round++)
    openings.push(await open(`/history?run_id=${runId}&kind=all`, "[data-row]", "finished the run"));
  const replay = await open(`/runs/${runId}/replay`, ".react-flow__node", "page_");
  const cold = await moveTo(4 * STEPS + 2);
  const moves: number[] = [];
  for (let move = 1; move <= MOVES; move++) moves.push(await moveTo(10_000 + ((move * 3877) % 10_000)));
  return [
    ...spread("20,002 events: the newest page of the history shows", openings, 2000),
    { name: "20,002 events, 5,000 steps: the replay opens", value: replay, unit: "ms" },
    { name: "The first jump to its end", value: cold, unit: "ms" },
    ...spread("A later jump", moves),
  ];
}

/** One real run with ten escalations, one of them mended by a sentence, whose rows are copied over 29 days. */
async function seedEscalations(database: Queryable, cast: Cast): Promise<void> {
  const others = Array.from({ length: IN_EACH_RUN - 1 }, (_, index) => ({ id: `order_${index}`, tool: "get_order" }));
  const run = await driveRun(cast, {
    goal: "Refund order 1042",
    tools: [{ name: "get_order", effect: "read" }, { name: "card_refund" }, { name: "wire_transfer" }],
    steps: [...others, { id: "refund", tool: "card_refund" }],
  });
  for (const { id } of others) {
    await run.fail(`There is no ${id}`);
    await cast.operator.post(`/escalations/${(await run.escalation()).id}/resolve`, { action: "skip" });
  }
  await run.fail("NorthPay refused the card");
  await run.patch("refund", "Pay by wire");

  // Every id holds its run's key. The copies are there to be counted: their hashes would not verify.
  const key = "substr($1, 5)";
  const renamed = (column: string): string => `replace(${column}, ${key}, ${key} || number)`;
  const earlier = (column: string): string => `${column} - number * interval '250 s'`;
  const copies = `generate_series(${ESCALATIONS / IN_EACH_RUN - 1}, 1, -1) AS number`;
  await database.query(
    `INSERT INTO escalation (run_id, id, created_at, resolved_at, fingerprint,
       status, reason, urgency_rank, tool, needs_reviewer, search, state)
     SELECT ${renamed("run_id")}, ${renamed("id")}, ${earlier("created_at")}, ${earlier("resolved_at")},
       fingerprint || number % 500, status, reason, urgency_rank, tool, needs_reviewer, search, state
     FROM ${copies}, escalation WHERE run_id = $1`,
    [run.id],
  );
  await database.query(
    `INSERT INTO audit_event (stream, at, data, seq, actor_type, actor_id, actor_name, actor_role, type, prev_hash, hash)
     SELECT ${renamed("stream")}, ${earlier("at")}, ${renamed("data::text")}::jsonb,
       seq, actor_type, actor_id, actor_name, actor_role, type, prev_hash, hash
     FROM ${copies}, LATERAL (SELECT * FROM audit_event WHERE stream = $1 AND number > 0 OFFSET 0) AS original`,
    [run.id],
  );
  await database.query("VACUUM ANALYZE");
}

async function countInsights({ operator }: Cast): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const days of [30, 7]) {
    const from = new Date(Date.now() - days * 86_400_000).toISOString();
    const samples: number[] = [];
    let counted = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const started = performance.now();
      counted = (await operator.get<Insights>(`/insights?from=${from}`)).body.escalations.total;
      samples.push(performance.now() - started);
    }
    const name = `Insights on ${counted.toLocaleString("en")} of 100,000 escalations, median`;
    figures.push({ name, value: percentile(samples, 0.5), unit: "ms" });
  }
  return figures;
}
