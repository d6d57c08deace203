import type pg from "pg";
import { sha256 } from "../../core/hash";
import type { Connection, Execute } from "./driver";

const MOST_PREPARED = 200;
/** PostgreSQL would plan a statement with a list anew for each list, which takes longer than running it. */
const BEGIN = "BEGIN; SET LOCAL plan_cache_mode = force_generic_plan";

const statementNames = new Map<string, string>();

export function executeOn(client: pg.Pool | pg.PoolClient): Execute {
  return async <Row>(sql: string, params?: unknown[]) =>
    [await client.query(sql, params)].flat().flatMap((result) => result.rows as Row[]);
}

/** A connection keeps its statements for good, so only so many get a name. */
export function preparedOn(client: pg.Pool | pg.PoolClient): Execute {
  return async <Row>(text: string, values?: unknown[]) => {
    if (!statementNames.has(text) && statementNames.size < MOST_PREPARED) {
      statementNames.set(text, `signalbox_${sha256(text).slice(0, 32)}`);
    }
    return (await client.query({ name: statementNames.get(text), text, values })).rows as Row[];
  };
}

/**
 * Sends BEGIN and each deferred statement in one packet with what follows them, so that a change to a run takes two
 * trips. After a statement that fails, PostgreSQL refuses the rest and takes COMMIT as ROLLBACK.
 */
export async function pipelinedTransaction<T>(pool: pg.Pool, work: (connection: Connection) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  const [execute, prepared] = [executeOn(client), preparedOn(client)];
  const unsent: (() => Promise<unknown>)[] = [() => execute(BEGIN)];

  async function send<Result>(statement: () => Promise<Result>): Promise<Result> {
    const { stream } = client.connection;
    stream.cork();
    const answers = Promise.all([...unsent.splice(0).map((each) => each()), statement()]);
    stream.uncork();
    return (await answers).at(-1) as Result;
  }

  let broken = false;
  try {
    const result = await work({
      execute: (sql, params) => send(() => execute(sql, params)),
      prepared: (sql, params) => send(() => prepared(sql, params)),
      defer: async (sql, params) => unsent.push(() => prepared(sql, params)),
    });
    await send(() => execute("COMMIT"));
    return result;
  } catch (error) {
    await execute("ROLLBACK").catch(() => (broken = true));
    throw error;
  } finally {
    client.release(broken);
  }
}
