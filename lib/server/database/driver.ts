import type { Prisma } from "./generated/client";

/** Without parameters, `sql` may hold several statements; the rows of all are returned. */
export type Execute = <Row>(sql: string, params?: unknown[]) => Promise<Row[]>;

export interface Connection extends Pick<Driver, "execute" | "prepared"> {
  /** Like `prepared`, but it may wait to be sent with the next statement or the commit, and fail there. */
  defer(sql: string, params: unknown[]): Promise<unknown>;
}

/** What differs between PostgreSQL and the embedded database. Use cases take a `Database` instead. */
export interface Driver {
  adapter: NonNullable<Prisma.PrismaClientOptions["adapter"]>;
  execute: Execute;
  /** Like `execute`, for a statement that is run often: PostgreSQL plans it once for each connection. */
  prepared: Execute;
  transaction<T>(work: (connection: Connection) => Promise<T>): Promise<T>;
  /** Hears a channel until the driver closes. `onGap` is called when messages may have been missed. */
  listen(channel: string, onMessage: (payload: string) => void, onGap: () => void): Promise<void>;
  close(): Promise<void>;
}
