import type { Sql } from "../database/database";

const WINDOW_S = 15 * 60;

/**
 * Takes one of the `limit` turns that a key has in a window, on all replicas together. Returns 0, or the seconds until
 * the window ends. A try that is turned away writes nothing, so it never makes the wait longer.
 */
export async function takeTurn(db: Sql, key: string, limit: number): Promise<number> {
  const taken = await db.query(
    `INSERT INTO throttle AS old (key, taken, ends_at) VALUES ($1, 1, now() + $3::int * interval '1 second')
     ON CONFLICT (key) DO UPDATE SET
       taken = CASE WHEN old.ends_at > now() THEN old.taken + 1 ELSE 1 END,
       ends_at = CASE WHEN old.ends_at > now() THEN old.ends_at ELSE excluded.ends_at END
     WHERE old.taken < $2::int OR old.ends_at <= now() RETURNING key`,
    [key, limit, WINDOW_S],
  );
  if (taken.length > 0) return 0;
  const [left] = await db.query<{ seconds: number }>(
    "SELECT ceil(extract(epoch FROM ends_at - now()))::int AS seconds FROM throttle WHERE key = $1",
    [key],
  );
  return Math.max(left?.seconds ?? 1, 1);
}

export async function giveTurnBack(db: Sql, key: string): Promise<void> {
  await db.query("UPDATE throttle SET taken = taken - 1 WHERE key = $1 AND taken > 0", [key]);
}

export async function forgetOldTurns(db: Sql): Promise<void> {
  await db.query("DELETE FROM throttle WHERE ends_at < now()");
}
