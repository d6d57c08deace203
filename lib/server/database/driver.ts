import type { Prisma } from "./generated/client";

/** Without parameters, `sql` may hold several statements; the rows of all are returned. */
export type Execute = <Row>(sql: string, params?: unknown[]) => Promise<Row[]>;

/** What differs between PostgreSQL and the embedded database. Use cases take a `Database` instead. */
export interface Driver {
  adapter: NonNullable<Prisma.PrismaClientOptions["adapter"]>;
  execute: Execute;
  /** Like `execute`, for a statement that is run often: PostgreSQL plans it once for each connection. */
  prepared: Execute;
  transaction<T>(work: (connection: Pick<Driver, "execute" | "prepared">) => Promise<T>): Promise<T>;
  /** Hears a channel until the driver closes. `onGap` is called when messages may have been missed. */
  listen(channel: string, onMessage: (payload: string) => void, onGap: () => void): Promise<void>;
  close(): Promise<void>;
}
