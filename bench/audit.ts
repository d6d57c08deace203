import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Writable } from "node:stream";
import { SYSTEM } from "../lib/core/actor";
import type { NewEvent } from "../lib/core/audit/event";
import { count } from "../lib/core/text";
import { appendEvents } from "../lib/server/audit/append-events";
import { currentPublicKey, issueCheckpoint } from "../lib/server/sealing/issue-checkpoint";
import { closeServices, openServices } from "../lib/server/services";
import { readSettings } from "../lib/server/settings";
import { runSignalbox, spawnSignalbox } from "../test/support/cli";
import { createStore, hasPostgres } from "../test/support/stores";
import { percentile, type Figure } from "./measure";

type Env = Record<string, string>;
type Get = (path: string) => Promise<Response>;

const EVENTS = Number(process.env.BENCH_AUDIT_EVENTS ?? 1_000_000);
const IN_EACH_RUN = 100;
const ROUNDS = 5;
const MOST_MB = 300;
/** 20,000 events a second. */
const MOST_MICROSECONDS = 50;

const FILTERS = ["run_id=run_7", "type=patch.*", "actor=agent-7", "tool=tool_7", "risk=high", "q=order+7-7+is"];

// Sampled, since the system's own figure for a process's peak starts from that of its parent.
const PRINT_PEAK = `
  let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 20).unref();
  process.on("exit", () => console.error("peak_rss=" + sample()));`;
const WATCHED = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(PRINT_PEAK)}` };

/** Search, export and verification of a long log, each in the built command's own process. */
export async function benchAudit(): Promise<Figure[]> {
  if (!Number.isInteger(EVENTS) || EVENTS < 1) throw new Error("BENCH_AUDIT_EVENTS must be a number of events.");
  if (!hasPostgres) {
    console.error("Skipped the audit log, which is measured on PostgreSQL: there is none.");
    return [];
  }
  const { env, remove } = await createStore("postgres");
  const inStore = (name: string): string => join(env.SIGNALBOX_DATA_DIR, name);
  const [exported, checkpoint, key] = [inStore("kept.jsonl"), inStore("kept.checkpoint"), inStore("kept.key")];
  const trust = ["--checkpoint", checkpoint, "--key", key];
  try {
    return [
      await seed(env, checkpoint, key),
      ...(await serve(env, exported)),
      ...(await verify("the export", [exported, ...trust], env)),
      ...(await verify("the database", trust, env)),
    ];
  } finally {
    await remove();
  }
}

async function seed(env: Env, checkpointFile: string, keyFile: string): Promise<Figure> {
  const services = await openServices(readSettings({ ...env, SIGNALBOX_LOG_LEVEL: "error" }));
  try {
    for (let run = 0; run * IN_EACH_RUN < EVENTS; run++) {
      const length = Math.min(IN_EACH_RUN, EVENTS - run * IN_EACH_RUN);
      const events = Array.from({ length }, (_, place) => eventOf(run, place));
      await services.database.direct.transaction((tx) => appendEvents(tx, `run_${run}`, null, events));
    }
    const started = performance.now();
    const { note } = await issueCheckpoint(services);
    const value = (performance.now() - started) / 1000;
    await writeFile(checkpointFile, note);
    await writeFile(keyFile, await currentPublicKey(services));
    await services.database.query("VACUUM ANALYZE");
    return { name: `Sealing ${count(EVENTS, "event")}`, value, unit: "s" };
  } finally {
    await closeServices(services);
  }
}

/** Attempts that start and succeed, each with a blob, and one approved patch in each run. */
function eventOf(run: number, place: number): NewEvent {
  const at = new Date(Date.UTC(2026, 0, 1) + (run * IN_EACH_RUN + place) * 1000).toISOString();
  if (place === 50) {
    return { at, actor: SYSTEM, type: "patch.approved", data: { risk: run % 100 === 7 ? "high" : "low" } };
  }
  return {
    at,
    actor: { type: "agent", id: `agent_${run % 50}`, name: `agent-${run % 50}`, role: "agent" },
    type: place % 2 === 0 ? "attempt.started" : "attempt.succeeded",
    data: { step_id: `step_${place >> 1}`, tool: `tool_${run % 200}`, number: 1 },
    content: { output: { order: run, text: `The order ${run}-${place} is on its way`, items: [1, 2, 3] } },
  };
}

async function serve(env: Env, exportFile: string): Promise<Figure[]> {
  const { stdout } = await runSignalbox(["user", "add", "auditor@example.com", "--role", "auditor", "--token"], env);
  const server = spawnSignalbox(["serve", "--port", "0"], { ...env, ...WATCHED });
  try {
    const url = await server.printed(/http:\/\/127\.0\.0\.1:\d+/);
    const get: Get = async (path) => {
      const response = await fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${stdout.trim()}` } });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response;
    };
    const figures: Figure[] = [];
    for (const filter of FILTERS) figures.push(await search(get, filter));
    const started = performance.now();
    await (await get("/audit/export")).body?.pipeTo(Writable.toWeb(createWriteStream(exportFile)));
    figures.push({ name: "Exporting all", value: (performance.now() - started) / 1000, unit: "s" });
    return [...figures, peakOf("The server that exports", (await server.stop()).stderr)];
  } finally {
    await server.stop();
  }
}

async function search(get: Get, filter: string): Promise<Figure> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const { data } = (await (await get(`/audit?order=desc&content=true&${filter}`)).json()) as { data: unknown[] };
    samples.push(performance.now() - started);
    if (data.length === 0) throw new Error(`${filter} found nothing. Use 1,000 events or more.`);
  }
  return { name: `A page of ${filter}, median`, value: percentile(samples, 0.5), unit: "ms", target: 200 };
}

async function verify(what: string, args: string[], env: Env): Promise<Figure[]> {
  const started = performance.now();
  const { code, stdout, stderr } = await runSignalbox(["audit", "verify", ...args], { ...env, ...WATCHED });
  const value = ((performance.now() - started) * 1000) / EVENTS;
  if (code !== 0) throw new Error(stdout + stderr);
  return [
    { name: `Verifying ${what}, for each event, with start-up`, value, unit: "µs", target: MOST_MICROSECONDS },
    peakOf(`Verifying ${what}`, stderr),
  ];
}

function peakOf(name: string, stderr: string): Figure {
  const bytes = Number(/peak_rss=(\d+)/.exec(stderr)?.[1]);
  return { name: `${name}, peak memory`, value: bytes / 1e6, unit: "MB", target: MOST_MB };
}
