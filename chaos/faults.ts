import pg from "pg";
import type { Postgres } from "../scripts/lib/postgres.js";
import type { ScriptedModel } from "../test/support/scripted-model";
import type { Replica } from "./replica";
import type { Supervised } from "./supervised";
import { until } from "./until";
import { chance } from "./work";

interface Targets {
  replicas: Replica[];
  agents: Supervised[];
  model: ScriptedModel;
  postgres: Postgres | null;
}

/** `roll` is from 0 up to 1, and picks the victim. A fault ends once it has struck, and not once it is mended. */
type Fault = (roll: number) => Promise<unknown>;

function faultsOf({ replicas, agents, model, postgres }: Targets): Record<string, Fault> {
  const pick = <Item>(items: Item[], roll: number): Item => items[Math.floor(roll * items.length)] as Item;
  const running = async (roll: number): Promise<Replica> => {
    const replica = pick(replicas, roll);
    await until("a replica to start", replica.isUp);
    return replica;
  };
  return {
    "kill -9 a replica": async (roll) => (await running(roll)).process.kill("SIGKILL"),
    "kill -9 a process of agents": async (roll) => {
      const victim = pick(agents, roll);
      await until("agents to start", () => Boolean(victim.printed));
      await victim.kill("SIGKILL");
    },
    "drop answers after their commit": async (roll) => {
      const replica = await running(roll);
      replica.answersToDrop = 3;
      await until("answers to drop", () => replica.answersToDrop === 0);
    },
    "stall the model": async () => {
      let hasStruck = false;
      const stall = (): { fault: "stalled" } => ((hasStruck = true), { fault: "stalled" });
      model.reply("output-check", stall, { fault: "silent" });
      await until("a call to the model", () => hasStruck);
    },
    ...(postgres && {
      "stop a replica": async (roll) => (await running(roll)).process.kill("SIGTERM"),
      "crash and restart PostgreSQL": postgres.crashAndRestart,
      "cut the LISTEN connections": () => until("a LISTEN connection", () => cutListeners(postgres.url)),
    }),
  };
}

/** In a seeded order, in which each kind comes once before any comes again. */
export function dealFaults(targets: Targets, seed: number, count: number): [string, () => Promise<unknown>][] {
  const kinds = Object.entries(faultsOf(targets));
  return Array.from({ length: Math.ceil(count / kinds.length) }, (_, deal) =>
    kinds
      .toSorted(([left], [right]) => chance(seed, deal, left) - chance(seed, deal, right))
      .map(([name, fault]): [string, () => Promise<unknown>] => [name, () => fault(chance(seed, deal, name, "roll"))]),
  )
    .flat()
    .slice(0, count);
}

async function cutListeners(url: string): Promise<boolean> {
  const client = new pg.Client(url);
  await client.connect();
  const cutting = client.query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'LISTEN %'");
  return (await cutting.finally(() => client.end())).rows.length > 0;
}
