import type { Execute } from "../database/driver";

const STATES = `
  SELECT id, audit_seq AS seq FROM run WHERE id = ANY($1::text[])
  UNION ALL SELECT NULL, count(lifted_at)::int FROM stop`;

/**
 * Returns a function that tells which of these runs may have changed since it was last called, in one query however
 * many agents wait. Null says that any may have: lifting a stop releases work, and changes no run.
 */
export function missedChanges(execute: Execute): (runIds: string[]) => Promise<(string | null)[]> {
  let before = new Map<string | null, number>();
  return async (runIds) => {
    const rows = await execute<{ id: string | null; seq: number }>(STATES, [runIds]);
    const changed = rows.filter(({ id, seq }) => before.get(id) !== seq).map(({ id }) => id);
    before = new Map(rows.map(({ id, seq }) => [id, seq]));
    return changed;
  };
}
