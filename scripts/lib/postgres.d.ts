export interface Postgres {
  url: string;
  /** Stops it with no checkpoint, so that it has to recover from its log. */
  crashAndRestart(): Promise<void>;
}

export function findPostgres(): string | undefined;
export function startPostgres(
  programs: string,
  options?: { port?: number; durable?: boolean; settings?: string[] },
): Promise<Postgres>;
export function freePort(): Promise<number>;
