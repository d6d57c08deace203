import { setUpDatabase } from "../../lib/server/database/set-up";
import { createStore, hasPostgres } from "../../test/support/stores";
import { startBuiltServer } from "../built-server";
import { percentile, type Figure } from "../measure";
import { measureFloor } from "./floor";
import { installPeers, measureLangGraph, measureTemporal } from "./python-peers";
import { measureSignalbox } from "./signalbox";
import { WORKLOAD, type Measured } from "./workload";

const MOST_AT_ONCE = Math.max(...WORKLOAD.at_once);

/** The same work for Signalbox, LangGraph and Temporal, one after another, and its writes alone for `pgbench`. */
export async function benchPeers(): Promise<Figure[]> {
  if (!hasPostgres) {
    console.error("Skipped the peers, which are measured on PostgreSQL: there is none.");
    return [];
  }
  await installPeers();
  const server = await startBuiltServer(process.env.TEST_DATABASE_URL ?? "");
  const signalbox = await measureSignalbox(server).finally(server.stop);
  const langGraph = await onNewDatabase(measureLangGraph);
  const temporal = await measureTemporal();
  const floor = await onNewDatabase((url) => setUpDatabase(url).then(() => measureFloor(url, MOST_AT_ONCE)));

  const rateOf = ({ loads }: Measured): number => loads.at(-1)?.steps_per_s ?? NaN;
  const against = (peer: string, rate: number, least: number): Figure => {
    const name = `Signalbox against ${peer}, ${MOST_AT_ONCE} at once`;
    return { name, value: rateOf(signalbox) / rate, unit: "times", least };
  };
  return [
    ...figuresOf("Signalbox", signalbox),
    ...figuresOf("LangGraph", langGraph),
    ...figuresOf("Temporal", temporal),
    { name: `pgbench, ${MOST_AT_ONCE} at once: steps`, value: floor, unit: "a sec" },
    against("Temporal", rateOf(temporal), 3),
    against("LangGraph", rateOf(langGraph), 1.5),
    against("pgbench", floor, 0.25),
  ];
}

async function onNewDatabase<Result>(measure: (url: string) => Promise<Result>): Promise<Result> {
  const { env, remove } = await createStore("postgres");
  return measure(env.DATABASE_URL).finally(remove);
}

function figuresOf(engine: string, { loads, resume_ms, memory_mb }: Measured): Figure[] {
  const times = (name: string, samples: number[]): Figure[] => [
    { name: `${name}, median`, value: percentile(samples, 0.5), unit: "ms" },
    { name: `${name}, p99`, value: percentile(samples, 0.99), unit: "ms" },
  ];
  return [
    ...loads.flatMap(({ steps_per_s, step_ms }, index) => {
      const name = `${engine}, ${WORKLOAD.at_once[index]} at once`;
      return [{ name: `${name}: steps`, value: steps_per_s, unit: "a sec" }, ...times(`${name}: a step`, step_ms)];
    }),
    ...times(`${engine}: from a decision to the tool`, resume_ms),
    ...Object.entries(memory_mb).map(([part, value]) => ({
      name: `${engine}: its ${part}'s memory`,
      value,
      unit: "MB",
    })),
  ];
}
