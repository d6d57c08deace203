import { isDeepStrictEqual } from "node:util";
import pino from "pino";
import { SYSTEM } from "../lib/core/actor";
import { isOpenPatch } from "../lib/core/patch/patch";
import { addAgent } from "../lib/server/access/agents";
import { addUser } from "../lib/server/access/users";
import { createDatabase, type Database } from "../lib/server/database/database";
import { openDriver } from "../lib/server/database/open-driver";
import { readSettings } from "../lib/server/settings";
import { replayRun } from "../test/support/replay";
import type { Stored } from "./check";

type Env = Record<string, string>;

/** For before the servers start and after they have stopped. */
async function withDatabase<T>(env: Env, work: (database: Database) => Promise<T>): Promise<T> {
  const database = createDatabase(await openDriver(readSettings(env), pino({ level: "warn" })));
  return work(database).finally(() => database.close());
}

/** Agents' keys by name, and the tokens of two admins. */
export function addCallers(env: Env, agents: number): Promise<{ keys: [string, string][]; admins: string[] }> {
  return withDatabase(env, ({ transaction }) =>
    transaction(async (tx) => {
      // So that --unsafe-commits loses work, and not the set-up.
      await tx.query("SET LOCAL synchronous_commit = on");
      const keys: [string, string][] = [];
      for (let n = 0; n < agents; n++) keys.push([`agent-${n}`, (await addAgent(tx, SYSTEM, `agent-${n}`)).key]);
      const admins: string[] = [];
      for (const email of ["first@example.com", "second@example.com"]) {
        admins.push((await addUser(tx, SYSTEM, { email, role: "admin", token: true }, "")).token ?? "");
      }
      return { keys, admins };
    }),
  );
}

export function readStored(env: Env): Promise<Omit<Stored, "logFault">> {
  return withDatabase(env, async (database) => {
    const runs: Stored["runs"] = [];
    const outcomes = new Map<string, string>();
    for (const { id, status } of await database.query<{ id: string; status: string }>("SELECT id, status FROM run")) {
      const { run, fromEvents, fromTables } = await replayRun(database, id);
      const [escalations, patches] = [[...run.escalations.values()], [...run.patches.values()]];
      for (const each of [...run.attempts.values(), ...patches]) outcomes.set(each.id, each.status);
      for (const each of escalations) if (each.resolution) outcomes.set(each.id, each.resolution.action);
      runs.push({
        id,
        hasEnded: status === "succeeded",
        openItems: escalations.filter(({ resolution }) => !resolution).length + patches.filter(isOpenPatch).length,
        replayMatches: isDeepStrictEqual(fromEvents, fromTables),
      });
    }
    return { runs, outcomes };
  });
}
