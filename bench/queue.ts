import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import pg from "pg";
import { runSignalbox, spawnSignalbox } from "../test/support/cli";
import { createClient } from "../test/support/client";
import { createStore, hasPostgres } from "../test/support/stores";
import { percentile, spread, type Figure } from "./measure";
import { OPEN, seedQueue, shareOut } from "./queue-seed";

const OPENINGS = 5;
const MOVES = 40;
const BULK = 500;
const BULK_ROUNDS = 3;
/** Between two keys. It varies, so that some keys land while the item before is still fetching its details. */
const pauseMs = (move: number): number => 100 + ((move * 97) % 500);

/**
 * Runs in the page. `usable` is the time from the start of the navigation to the paint of the list and of the first item
 * with its actions, and `listed` to that of an incident's escalations too. `opened` is the time from the last key to the
 * paint of another item's report. None counts the deliberate pause before a decision is taken.
 */
const PROBE = `
  window.paintedOnce = (holds) => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("Not painted within a minute: " + holds)), 60000);
    const look = () => (holds() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
  const heading = () => document.querySelector("article h2");
  const isUsable = () => document.querySelector("[aria-label=Items] a") && document.querySelector("[aria-keyshortcuts=r]");
  window.usable = paintedOnce(isUsable);
  window.listed = paintedOnce(
    () => isUsable() && document.querySelector("article[aria-label=Escalation], article[aria-label=Incident] li input"),
  );
  addEventListener("keydown", ({ timeStamp }) => {
    const before = heading();
    window.opened = paintedOnce(() => heading() && heading() !== before).then((at) => at - timeStamp);
  }, true);`;

/** The queue in Chromium, with the page's files cached, over 100,000 escalations of which 10,000 are open. */
export async function benchQueue(): Promise<Figure[]> {
  if (!hasPostgres) {
    console.error("Skipped the queue, which is measured on PostgreSQL: there is none.");
    return [];
  }
  const browser = await chromium.launch({ executablePath: process.env.SIGNALBOX_CHROMIUM || undefined });
  const store = await createStore("postgres");
  const server = spawnSignalbox(["serve", "--port", "0"], store.env);
  const database = new pg.Client(store.env.DATABASE_URL);
  try {
    const url = await server.printed(/(?<=is at )http:\S+(?=\n)/);
    async function issue(...args: string[]): Promise<string> {
      const { stdout } = await runSignalbox(args, { ...store.env, PORT: new URL(url).port });
      return stdout.trim().split("\n").at(-1) ?? "";
    }
    const addOperator = ["user", "add", "operator@example.com", "--role", "operator"];
    const agent = createClient(url, await issue("agent", "add", "bench"));
    await database.connect();
    await seedQueue(database, agent, createClient(url, await issue(...addOperator, "--token")));

    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    // A slow machine should give slow figures, not an error.
    page.setDefaultTimeout(120_000);
    await page.goto(await issue(...addOperator));
    for (const name of ["Sign in", "Not now"]) await page.getByRole("button", { name }).click();
    await page.getByRole("heading", { name: "Queue" }).waitFor();
    await page.addInitScript(PROBE);
    const figures: Figure[] = [];
    for (const causes of [OPEN, 5]) {
      await shareOut(database, causes);
      figures.push(...(await browse(page, url, causes)));
    }
    await shareOut(database, OPEN / BULK);
    return [...figures, ...(await decideInBulk(page, url))];
  } finally {
    await browser.close();
    await database.end();
    await server.stop();
    await store.remove();
  }
}

async function browse(page: Page, url: string, causes: number): Promise<Figure[]> {
  const name = `${causes.toLocaleString("en")} causes`;
  const openings: number[] = [];
  const listings: number[] = [];
  while (openings.length < OPENINGS) {
    await page.goto(url);
    openings.push(await page.evaluate<number>("usable"));
    listings.push(await page.evaluate<number>("listed"));
  }
  await page.getByText(`${OPEN.toLocaleString("en")} from ${name}`).waitFor();
  const moves: number[] = [];
  for (let move = 0; move < MOVES; move++) {
    await sleep(pauseMs(move));
    await page.keyboard.press(Math.floor(move / (causes - 1)) % 2 === 0 ? "j" : "k");
    moves.push(await page.evaluate<number>("opened"));
  }
  return [
    ...worstOf(`${name}: the queue is usable`, openings, 1000),
    ...(causes < OPEN ? worstOf(`${name}: the first incident's escalations are listed`, listings, 1000) : []),
    ...spread(`${name}: the next item opens`, moves, 100),
  ];
}

/** From the key that confirms to the message that says how many were decided. */
async function decideInBulk(page: Page, url: string): Promise<Figure[]> {
  const samples: number[] = [];
  while (samples.length < BULK_ROUNDS) {
    await page.goto(url);
    await page.getByRole("button", { name: `Retry ${BULK}` }).click();
    await page.getByRole("dialog").waitFor();
    const started = performance.now();
    await page.keyboard.press("Enter");
    await page.evaluate(`paintedOnce(() => document.body.textContent.includes("Retried: ${BULK}"))`);
    samples.push(performance.now() - started);
  }
  return worstOf(`Retrying ${BULK} escalations of ${BULK} runs`, samples, 5000);
}

function worstOf(name: string, samples: number[], target: number): Figure[] {
  return [
    { name: `${name}, median`, value: percentile(samples, 0.5), unit: "ms" },
    { name: `${name}, slowest of ${samples.length}`, value: percentile(samples, 1), unit: "ms", target },
  ];
}
