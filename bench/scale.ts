import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import pg from "pg";
import { Signalbox } from "../sdk/index";
import { IN_EACH_RUN, seedRuns } from "./audit-seed";
import { startBuiltServer, type BuiltServer } from "./built-server";
import { timeChain } from "./chain";
import { percentile, type Figure } from "./measure";
import { cpuSeconds, residentMb } from "./process-use";

const SHORT = 10;
const LONG = 10_000;
const SHORT_RUNS = 100;
const EVENTS = 1_000_000;
const WAITING = 5000;
/** The client's long poll. The agents start spread over one, as agents that came to wait at different times would be. */
const POLL_S = 25;

/** What a step costs in a long plan and beside a long log, and what agents cost while they wait. */
export async function benchScale(): Promise<Figure[]> {
  const postgresUrl = process.env.TEST_DATABASE_URL;
  if (!postgresUrl) {
    console.error("Skipped the scale, which is measured on PostgreSQL: there is none.");
    return [];
  }
  const figures: Figure[] = [];
  for (const measure of [inLongPlan, besideLongLog, whileWaiting]) {
    const server = await startBuiltServer(postgresUrl);
    const database = new pg.Client(server.databaseUrl);
    await database.connect();
    figures.push(...(await measure(server, database).finally(() => database.end().then(server.stop))));
  }
  return figures;
}

function clientOf({ url, agentKey: key }: BuiltServer): Signalbox {
  return new Signalbox({ url, key });
}

/** The median, once the server is warm. */
async function shortStepMs(server: BuiltServer): Promise<number> {
  const runs: number[][] = [];
  while (runs.length < 3 * SHORT_RUNS) runs.push(await timeChain(clientOf(server), SHORT));
  return percentile(runs.slice(-SHORT_RUNS).flat(), 0.5);
}

function compared(name: string, ms: number, usual: string, usualMs: number, target: number): Figure[] {
  return [
    { name: `A step ${usual}, median`, value: usualMs, unit: "ms" },
    { name: `A step ${name}, median`, value: ms, unit: "ms" },
    { name: "The second against the first", value: ms / usualMs, unit: "times", target },
  ];
}

async function inLongPlan(server: BuiltServer): Promise<Figure[]> {
  const short = await shortStepMs(server);
  const long = percentile(await timeChain(clientOf(server), LONG), 0.5);
  return compared("of 10,000", long, "of 10", short, 1.5);
}

async function besideLongLog(server: BuiltServer, database: pg.Client): Promise<Figure[]> {
  const empty = await shortStepMs(server);
  const query = async <Row>(sql: string, params: readonly unknown[] = []): Promise<Row[]> =>
    (await database.query(sql, [...params])).rows as Row[];
  await seedRuns({ query }, EVENTS / IN_EACH_RUN);
  while ((await query("SELECT position FROM unsealed_event LIMIT 1")).length > 0) await sleep(1000);
  for (const settle of ["VACUUM ANALYZE", "CHECKPOINT"]) await query(settle);
  return compared("beside 1,000,000 events", await shortStepMs(server), "on a new database", empty, 1.2);
}

async function whileWaiting(server: BuiltServer, database: pg.Client): Promise<Figure[]> {
  const plan = { goal: "Wait", tools: [{ name: "act" }], steps: [{ id: "act", tool: "act", requires_approval: true }] };
  const stop = new AbortController();
  const setbacks: Error[] = [];
  const signalbox = new Signalbox({ url: server.url, key: server.agentKey, onRetry: (error) => setbacks.push(error) });
  const start = (): ReturnType<Signalbox["planRun"]> => signalbox.planRun(plan, {}, { signal: stop.signal });
  const runs = await pMap(Array.from({ length: WAITING }), start, { concurrency: 16 });
  const waits = runs.map((run, index) => sleep((index / WAITING) * POLL_S * 1000).then(() => run.execute()));
  const ended = Promise.allSettled(waits);
  await Promise.race([sleep(2 * POLL_S * 1000), ...waits]);

  const backends = async (): Promise<number[]> => {
    const others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    return (await database.query<{ pid: number }>(`${others} AND backend_type = 'client backend'`)).rows.map(
      ({ pid }) => pid,
    );
  };
  const before = cpuSeconds(server.pid);
  let [connections, memory] = [0, 0];
  const started = performance.now();
  for (let second = 0; second < 2 * POLL_S; second++) {
    await Promise.race([sleep(1000), ...waits]);
    connections = Math.max(connections, (await backends()).length);
    memory = Math.max(memory, residentMb(server.pid));
  }
  const share = (cpuSeconds(server.pid) - before) / ((performance.now() - started) / 1000);
  if (setbacks[0]) throw setbacks[0];
  stop.abort();
  await ended;
  return [
    { name: "5,000 agents wait: the server's memory", value: memory, unit: "MB", target: 600 },
    { name: "5,000 agents wait: its database connections", value: connections, unit: "", target: 21 },
    { name: "5,000 agents wait: its share of one core", value: share * 100, unit: "%", target: 10 },
  ];
}
