import type { Driver } from "./driver";
import { PrismaClient, type Prisma } from "./generated/client";

export interface Queryable {
  prisma: Prisma.TransactionClient;
  /**
   * Parameters are text, numbers, booleans, dates, null, or arrays of them; cast each in the SQL. A `timestamptz`
   * comes back as a Date and a `bigint` as a bigint, so write `count(*)::int`.
   */
  query<Row>(sql: string, params?: readonly unknown[]): Promise<Row[]>;
}

export interface Tx extends Queryable {
  /** Runs once the transaction has committed, and not at all if it rolls back. */
  afterCommit(action: () => void): void;
}

export interface Database extends Queryable {
  prisma: PrismaClient;
  /** Inside `work`, use only `tx`: the embedded database has one connection, and would wait for itself. */
  transaction<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export function createDatabase(driver: Driver): Database {
  const prisma = new PrismaClient({
    adapter: driver.adapter,
    errorFormat: "minimal",
    transactionOptions: { maxWait: 120_000, timeout: 120_000 },
  });
  return {
    prisma,
    query: queryOn(prisma),
    async transaction(work) {
      const actions: (() => void)[] = [];
      const result = await prisma.$transaction((tx) =>
        work({ prisma: tx, query: queryOn(tx), afterCommit: (action) => void actions.push(action) }),
      );
      for (const action of actions) action();
      return result;
    },
    async close() {
      await prisma.$disconnect();
      await driver.close();
    },
  };
}

function queryOn(prisma: Prisma.TransactionClient): Queryable["query"] {
  return async (sql, params = []) => prisma.$queryRawUnsafe(sql, ...params.map(withTimesAsText));
}

/** Prisma takes the type of an array from its first item, which may be null. */
function withTimesAsText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withTimesAsText);
  return value instanceof Date ? value.toISOString() : value;
}
