import type { Driver, Execute } from "./driver";
import { PrismaClient, type Prisma } from "./generated/client";

export interface Sql {
  /**
   * Parameters are text, numbers, booleans, dates, null, or arrays of them; cast each in the SQL. A `timestamptz`
   * comes back as a Date. Write `count(*)::int`, since drivers differ on a `bigint`.
   */
  query<Row>(sql: string, params?: readonly unknown[]): Promise<Row[]>;
}

export interface SqlTx extends Sql {
  /**
   * For a statement whose rows are not needed. It keeps its place in the order, but may travel with the next one or with
   * the commit, and fail there. A trip to the database costs more than most statements do.
   */
  defer(sql: string, params: readonly unknown[]): Promise<unknown>;
  /** Runs once the transaction has committed, and not at all if it rolls back. */
  afterCommit(action: () => void): void;
}

export interface Queryable extends Sql {
  prisma: Prisma.TransactionClient;
}

export interface Tx extends Queryable, SqlTx {}

/** Inside `work`, use only `tx`: the embedded database has one connection, and would wait for itself. */
export type Transact<Within> = <T>(work: (tx: Within) => Promise<T>) => Promise<T>;

export interface Database extends Queryable {
  prisma: PrismaClient;
  transaction: Transact<Tx>;
  /** For what every step does: prepared statements, straight on the driver. Prisma costs more than such a query. */
  direct: Sql & { transaction: Transact<SqlTx> };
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
    transaction: withActions<Omit<Tx, "afterCommit">>((work) =>
      prisma.$transaction((tx) => work({ prisma: tx, query: queryOn(tx), defer: queryOn(tx) })),
    ),
    direct: {
      query: directOn(driver.prepared),
      transaction: withActions<Omit<SqlTx, "afterCommit">>((work) =>
        driver.transaction(({ prepared, defer }) =>
          work({ query: directOn(prepared), defer: (sql, params) => defer(sql, params.map(withTimesAsText)) }),
        ),
      ),
    },
    async close() {
      await prisma.$disconnect();
      await driver.close();
    },
  };
}

function withActions<Within>(transact: Transact<Within>): Transact<Within & Pick<SqlTx, "afterCommit">> {
  return async (work) => {
    const actions: (() => void)[] = [];
    const result = await transact((tx) => work({ ...tx, afterCommit: (action) => void actions.push(action) }));
    for (const action of actions) action();
    return result;
  };
}

function directOn(prepared: Execute): Sql["query"] {
  return (sql, params = []) => prepared(sql, params.map(withTimesAsText));
}

function queryOn(prisma: Prisma.TransactionClient): Sql["query"] {
  return async (sql, params = []) => prisma.$queryRawUnsafe(sql, ...params.map(withTimesAsText));
}

/** Prisma takes the type of an array from its first item, which may be null. */
function withTimesAsText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withTimesAsText);
  return value instanceof Date ? value.toISOString() : value;
}
