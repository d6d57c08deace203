import { parseJson } from "../../core/json";
import type { Policy } from "../../core/policy";
import type { StandingApproval } from "../../core/policy/standing-approval";
import type { Stopped } from "../../core/policy/stop";
import { currentPolicy } from "../access/policy";
import type { Database, Sql } from "../database/database";

/** What people have set for all runs. */
export interface Controls {
  policy: Policy;
  stopped: Stopped;
  standing: StandingApproval[];
}

export interface ControlsRow {
  policy_version: number;
  stopped: string | null;
  standing: string | null;
}

/** For a row of `standing_approval`. It ends with its giver's right to give one. */
export const IN_FORCE = `(ends_at IS NULL OR ends_at > now())
  AND EXISTS (SELECT FROM person WHERE person.id = granted_by AND role IN ('reviewer', 'admin') AND deactivated_at IS NULL)`;

/** For the run `$1`. They are read with its lock, so that a change holds at once on every replica, for no extra trip. */
export const CONTROLS = `
  (SELECT coalesce(max(version), 0) FROM policy) AS policy_version,
  (SELECT json_agg(tool)::text FROM stop WHERE lifted_at IS NULL) AS stopped,
  (SELECT string_agg(state, ',' ORDER BY created_at) FROM standing_approval
   WHERE (run_id IS NULL OR run_id = $1) AND ${IN_FORCE}) AS standing`;

/** A version of the policy never changes, so the last one read is kept. */
const policies = new WeakMap<Database, Policy>();

export async function controlsFrom(db: Sql, database: Database, row: ControlsRow): Promise<Controls> {
  let policy = policies.get(database);
  if (policy?.version !== row.policy_version) policies.set(database, (policy = await currentPolicy(db)));
  return { policy, stopped: parseJson(row.stopped ?? "[]"), standing: parseJson(`[${row.standing ?? ""}]`) };
}

export async function readControls(db: Sql, database: Database, runId: string): Promise<Controls> {
  const [row] = await db.query<ControlsRow>(`SELECT ${CONTROLS}`, [runId]);
  return controlsFrom(db, database, row as ControlsRow);
}
