import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { serve } from "../e2e/support/signalbox";
import type { Directive } from "../lib/core/run/directive";
import { packageRoot } from "../lib/package-root";
import { createClient, type Client } from "../test/support/client";
import { percentile, spread, type Figure } from "./measure";

const OPENINGS = 5;
const GESTURES = 60;
const LAYER = 50;
/** Between two gestures. It varies, so that they do not fall into step with the page's updates. */
const pauseMs = (round: number): number => 80 + ((round * 37) % 120);
const AGENT_PAUSE_MS = 50;

/** The steps that each step waits for. */
const SHAPES: Record<string, (index: number, size: number) => number[]> = {
  chain: (index) => (index === 0 ? [] : [index - 1]),
  wide: (index, size) => (index === size - 1 ? [...Array(index).keys()].slice(1) : index === 0 ? [] : [0]),
  layered: (index) =>
    index < LAYER ? [] : [0, 7, 19].map((by) => (Math.floor(index / LAYER) - 1) * LAYER + ((index + by) % LAYER)),
};
const PUBLIC_PLANS = ["epigenomics-1095", "montage-2122"];

/**
 * Runs in the page. `drawn` is the time from the start of the navigation to the paint of the first steps. `answered` is
 * the time from the last key or click to the paint that shows another step selected, on the graph and beside it.
 */
const PROBE = `
  const paintedOnce = (holds) => new Promise((resolve) => {
    const look = () => (holds() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
  const selected = () => document.querySelector(".react-flow__node[aria-pressed=true]")?.dataset.id;
  window.drawn = paintedOnce(() => document.querySelector(".react-flow__node"));
  for (const type of ["keydown", "click"]) {
    addEventListener(type, ({ timeStamp }) => {
      const before = selected();
      window.answered = paintedOnce(() => selected() && selected() !== before).then((at) => at - timeStamp);
    }, true);
  }`;

/** The middle of a step that is in view, not selected, and under no control. */
const SOME_STEP = `[...document.querySelectorAll(".react-flow__node[aria-pressed=false]")].flatMap((node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  const middle = [x + width / 2, y + height / 2];
  return node.contains(document.elementFromPoint(...middle)) ? [middle] : [];
})`;

/** The run page in Chromium: how soon a large plan is drawn, and how soon it answers while its agent works. */
export async function benchGraph(): Promise<Figure[]> {
  if (!process.env.TEST_DATABASE_URL) {
    console.error("Skipped the graph, which is measured on PostgreSQL: there is none.");
    return [];
  }
  const browser = await chromium.launch({ executablePath: process.env.SIGNALBOX_CHROMIUM || undefined });
  const server = await serve("postgres");
  try {
    const agent = createClient(server.url, await server.keyFor("bench"));
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(await server.linkFor("operator"));
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("button", { name: "Not now" }).waitFor();
    await page.addInitScript(PROBE);

    async function opened(name: string, plan: unknown, target?: number): Promise<{ id: string; figures: Figure[] }> {
      const { id } = await post<{ id: string }>(agent, "/runs", plan);
      const samples: number[] = [];
      while (samples.length < OPENINGS) {
        await page.goto(`${server.url}/runs/${id}`);
        samples.push(await page.evaluate<number>("drawn"));
      }
      const figures = [
        { name: `${name}: drawn, median`, value: percentile(samples, 0.5), unit: "ms" },
        { name: `${name}: drawn, slowest of ${OPENINGS}`, value: percentile(samples, 1), unit: "ms", target },
      ];
      return { id, figures };
    }

    const figures: Figure[] = [];
    for (const shape of Object.keys(SHAPES))
      figures.push(...(await opened(`1,000 steps, ${shape}`, planOf(shape, 1000), 1500)).figures);
    for (const name of PUBLIC_PLANS) {
      const file = join(packageRoot, "..", "shared", "data", "plans", `workflow-${name}.json`);
      if (existsSync(file)) figures.push(...(await opened(name, readFileSync(file, "utf8"))).figures);
      else console.error(`Skipped ${name}, which is not at ${file}.`);
    }
    for (const shape of Object.keys(SHAPES)) {
      const name = `5,000 steps, ${shape}`;
      const run = await opened(name, planOf(shape, 5000), 3000);
      figures.push(...run.figures, ...(await whileItRuns(name, page, agent, run.id)));
    }
    return figures;
  } finally {
    await browser.close();
    await server.stop();
  }
}

async function whileItRuns(name: string, page: Page, agent: Client, runId: string): Promise<Figure[]> {
  const done = new AbortController();
  let finished = 0;
  async function work(): Promise<void> {
    while (!done.signal.aborted) {
      const { tasks } = await post<Directive>(agent, `/runs/${runId}/next`, {});
      for (const { attempt_id } of tasks)
        await post(agent, `/attempts/${attempt_id}/result`, { ok: true, output: { rows: ++finished } });
      await sleep(AGENT_PAUSE_MS);
    }
  }
  async function gesture(): Promise<number[]> {
    const samples: number[] = [];
    for (let round = 0; round < GESTURES; round++) {
      if (round % 2 === 0) await page.keyboard.press("j");
      else {
        const places = await page.evaluate<[number, number][]>(SOME_STEP);
        await page.mouse.click(...(places[round % places.length] ?? [NaN, NaN]));
      }
      samples.push(await page.evaluate<number>("answered"));
      await sleep(pauseMs(round));
    }
    return samples;
  }
  const started = performance.now();
  const [samples] = await Promise.all([gesture().finally(() => done.abort()), work()]);
  const perSecond = finished / ((performance.now() - started) / 1000);
  // A page that had stopped following the run would answer quickly too.
  await page.getByText(`${finished.toLocaleString("en")} of 5,000 steps finished`).waitFor();
  return [
    ...spread(`${name}: key or click to paint`, samples, 200),
    { name: `${name}: steps that finished meanwhile`, value: perSecond, unit: "a sec" },
  ];
}

function planOf(shape: string, size: number): object {
  const steps = Array.from({ length: size }, (_, index) => {
    const [source, ...others] = (SHAPES[shape]?.(index, size) ?? []).map((earlier) => `s${earlier}`);
    const args = { part: index, ...(source && { input: { $from: source } }) };
    return { id: `s${index}`, title: `Work on part ${index}`, tool: "work", args, depends_on: others };
  });
  return { goal: `A ${shape} plan`, tools: [{ name: "work", effect: "read" }], steps };
}

async function post<Answer>(client: Client, path: string, body: unknown): Promise<Answer> {
  const reply = await client.post<Answer>(path, body);
  if (reply.status >= 300) throw new Error(`${path}: ${reply.text}`);
  return reply.body;
}
