import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Logger } from "pino";
import { SetupError } from "../setup-error";
import type { Driver } from "./driver";
import { executeOn, pipelinedTransaction, preparedOn } from "./pipeline";

const POOL_SIZE = 16;
const RECONNECT_MS = 500;

export async function openPostgres(url: string, log: Logger): Promise<Driver> {
  const config = { connectionString: url, connectionTimeoutMillis: 30_000, keepAlive: true };
  const pool = new pg.Pool({
    ...config,
    max: POOL_SIZE,
    pipeline: true,
    // Prisma writes and reads times with no offset.
    onConnect: (client) => client.query("SET TIME ZONE 'UTC'"),
  });
  // A broken connection also fails its query, if it has one. Unheard, this event would end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  pool.on("error", (error) => log.warn(`A database connection was lost: ${error.message}`));

  try {
    await pool.query("SELECT 1");
  } catch (cause) {
    await pool.end();
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new SetupError(`DATABASE_URL: cannot connect to PostgreSQL (${message || code})`, { cause });
  }

  const listeners = new Set<pg.Client>();
  const listen: Driver["listen"] = async (channel, onMessage, onGap) => {
    const client = new pg.Client(config);
    const listenAgain = (): void => {
      if (!pool.ending) listen(channel, onMessage, onGap).then(onGap, () => {});
    };
    listeners.add(client);
    client.on("notification", ({ payload }) => onMessage(payload ?? ""));
    client.on("error", (error) => log.warn(`The connection for wake-ups was lost: ${error.message}`));
    client.once("end", () => {
      listeners.delete(client);
      setTimeout(listenAgain, RECONNECT_MS).unref();
    });
    try {
      await client.connect();
      await client.query(`LISTEN ${client.escapeIdentifier(channel)}`);
    } catch (error) {
      await client.end();
      throw error;
    }
  };

  return {
    adapter: new PrismaPg(pool),
    execute: executeOn(pool),
    prepared: preparedOn(pool),
    listen,
    transaction: (work) => pipelinedTransaction(pool, work),
    async close() {
      await Promise.all([pool.end(), ...[...listeners].map((client) => client.end())]);
    },
  };
}
