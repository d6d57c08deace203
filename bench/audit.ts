import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Writable } from "node:stream";
import { recordId } from "../lib/core/run/ids";
import { clip, count } from "../lib/core/text";
import { currentPublicKey, issueCheckpoint } from "../lib/server/sealing/issue-checkpoint";
import { closeServices, openServices } from "../lib/server/services";
import { readSettings } from "../lib/server/settings";
import { runSignalbox, spawnSignalbox } from "../test/support/cli";
import { createStore, hasPostgres } from "../test/support/stores";
import { IN_EACH_RUN, runIdAt, seedRuns, timeAt } from "./audit-seed";
import { percentile, type Figure } from "./measure";

type Env = Record<string, string>;
type Get = (path: string) => Promise<Response>;

const EVENTS = Number(process.env.BENCH_AUDIT_EVENTS ?? 1_000_000);
const ROUNDS = 5;
const MOST_MB = 300;
/** 20,000 events a second. */
const MOST_MICROSECONDS = 50;

const OLD_RUN = runIdAt(7);
const DECISIONS = "type=escalation.resolved,patch.requested,patch.approved,run.aborted,policy.*,stop.*";

/** For each filter, common values, rare ones, ones that only the oldest events have, and ones that none has. */
const FILTERS = [
  ...[`run_id=${OLD_RUN}`, `story=${recordId("pat", OLD_RUN, 97)}`],
  ...[`patch_id=${recordId("pat", OLD_RUN, 97)}`, `escalation_id=${recordId("esc", OLD_RUN, 96)}`],
  ...[DECISIONS, "type=attempt.*", "type=run.created", "type=user.*"],
  ...["actor=agent-7", "actor=USER-7@example.com", "actor=retired", "actor=nobody", "actor_type=user"],
  ...["tool=tool_7", "tool=retired", "risk=high", "risk=low", "risk=medium"],
  ...["where=reason=DEAD_END", "where=number=2", "fingerprint=tool_7", "fingerprint=retired"],
  ...["label=team=1", "label=order=7", `to=${timeAt(1000)}`, `from=${timeAt(EVENTS - 10)}`, "from_seq=101"],
  ...[`${DECISIONS}&actor=user-7@example.com&risk=high&to=${timeAt(EVENTS / 2)}`, "actor=agent-7&tool=tool_8"],
  ...["q=parcel", `run_id=${OLD_RUN}&q=parcel+7-7+is`],
];
/** With no index of the text, these read all of it. */
const RARE_TEXT = ["q=parcel+7-7+is", "q=zanzibar", `${DECISIONS}&q=zanzibar`];

// Sampled, since the system's own figure for a process's peak starts from that of its parent.
const PRINT_PEAK = `
  let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 20).unref();
  process.on("exit", () => console.error("peak_rss=" + sample(), "cpu_us=" + (process.cpuUsage().user + process.cpuUsage().system)));`;
const WATCHED = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(PRINT_PEAK)}` };

/** Search, export and verification of a long log, each in the built command's own process. A page's time is a median. */
export async function benchAudit(): Promise<Figure[]> {
  if (!(EVENTS % IN_EACH_RUN === 0 && EVENTS >= 1000))
    throw new Error("BENCH_AUDIT_EVENTS must be whole hundreds, from 1000.");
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
    await seedRuns(services.database.direct, EVENTS / IN_EACH_RUN);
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
    for (const filter of [...FILTERS, ...RARE_TEXT]) figures.push(await search(get, filter));
    const { code, stderr } = await runSignalbox(["migrate", "--index-text"], env);
    if (code !== 0) throw new Error(stderr);
    for (const filter of RARE_TEXT) figures.push(await search(get, filter, ", text indexed"));
    const started = performance.now();
    await (await get("/audit/export")).body?.pipeTo(Writable.toWeb(createWriteStream(exportFile)));
    figures.push({ name: "Exporting all", value: (performance.now() - started) / 1000, unit: "s" });
    return [...figures, peakOf("The server that exports", (await server.stop()).stderr)];
  } finally {
    await server.stop();
  }
}

async function search(get: Get, filter: string, remark = ""): Promise<Figure> {
  const samples: number[] = [];
  let found = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const { data } = (await (await get(`/audit?order=desc&content=true&${filter}`)).json()) as { data: unknown[] };
    samples.push(performance.now() - started);
    found = data.length;
  }
  const name = `${found} of ${clip(filter.replace(DECISIONS, "decisions"), 40)}${remark}`;
  return { name, value: percentile(samples, 0.5), unit: "ms", target: 200 };
}

async function verify(what: string, args: string[], env: Env): Promise<Figure[]> {
  const started = performance.now();
  const { code, stdout, stderr } = await runSignalbox(["audit", "verify", ...args], { ...env, ...WATCHED });
  const value = ((performance.now() - started) * 1000) / EVENTS;
  if (code !== 0) throw new Error(stdout + stderr);
  return [
    { name: `Verifying ${what}, for each event, with start-up`, value, unit: "µs", target: MOST_MICROSECONDS },
    {
      name: "The same in the command's CPU time",
      value: Number(/cpu_us=(\d+)/.exec(stderr)?.[1]) / EVENTS,
      unit: "µs",
    },
    peakOf(`Verifying ${what}`, stderr),
  ];
}

function peakOf(name: string, stderr: string): Figure {
  const bytes = Number(/peak_rss=(\d+)/.exec(stderr)?.[1]);
  return { name: `${name}, peak memory`, value: bytes / 1e6, unit: "MB", target: MOST_MB };
}
