import type pg from "pg";
import type { Directive } from "../lib/core/run/directive";
import type { Client } from "../test/support/client";

export const OPEN = 10_000;
const STORED = 100_000;
const STEPS = 10;

/**
 * Two real runs, whose rows are then multiplied in SQL. One waits on a failed step; its copies are whole but for their
 * audit events, so they can be decided. The other has ten resolved escalations, and only those and its own row are copied.
 */
export async function seedQueue(database: pg.Client, agent: Client, operator: Client): Promise<void> {
  const waiting = await failedRun(agent, true);
  const ended = await failedRun(agent, false);
  const [incident] = (await ok(operator.get<{ data: { id: string }[] }>(`/incidents?run_id=${ended}`))).data;
  const { data } = await ok(operator.get<{ data: { id: string }[] }>(`/escalations?run_id=${ended}`));
  await ok(
    operator.post(`/incidents/${incident?.id}/resolve`, { action: "skip", items: data.map(({ id }) => ({ id })) }),
  );

  for (const table of ["run", "step", "attempt", "escalation"]) await multiply(database, table, waiting, OPEN - 1);
  for (const table of ["run", "escalation"]) await multiply(database, table, ended, (STORED - OPEN) / STEPS - 1);
  await shareOut(database, 5, "resolved_at IS NOT NULL");
}

/** Shares escalations evenly among so many causes. The first five causes are those of the resolved ones. */
export async function shareOut(database: pg.Client, causes: number, which = "resolved_at IS NULL"): Promise<void> {
  await database.query(
    `UPDATE escalation SET fingerprint = cause, state = replace(state, fingerprint, cause)
     FROM (
       SELECT run_id, id, left(md5((row_number() OVER (ORDER BY created_at, id) % $1)::text), 16) AS cause
       FROM escalation WHERE ${which}
     ) AS shared WHERE (escalation.run_id, escalation.id) = (shared.run_id, shared.id)`,
    [causes],
  );
  await database.query("VACUUM ANALYZE");
}

/** Every id holds its run's key, so replacing that in the text of a row gives the row of another run. */
async function multiply(database: pg.Client, table: string, runId: string, copies: number): Promise<void> {
  await database.query(
    `INSERT INTO ${table} SELECT copy.*
     FROM (SELECT original::text AS text FROM ${table} AS original WHERE ${table === "run" ? "id" : "run_id"} = $1) AS source,
       generate_series(1, $3) AS number,
       unnest(ARRAY[replace(source.text, $2, $2 || lpad(number::text, 5, '0'))::${table}]) AS copy`,
    [runId, runId.slice("run_".length), copies],
  );
}

/** In a chain, the first step fails. Otherwise all do. */
async function failedRun(agent: Client, chain: boolean): Promise<string> {
  const { id } = await ok(
    agent.post<{ id: string }>("/runs", {
      goal: "Ship order 1042 and tell the customer",
      tools: [{ name: "book_carrier", effect: "read" }],
      steps: Array.from({ length: STEPS }, (_, index) => ({
        id: `parcel_${index}`,
        tool: "book_carrier",
        args: { order: 1042, parcel: index, service: "next day" },
        depends_on: chain && index > 0 ? [`parcel_${index - 1}`] : [],
      })),
    }),
  );
  const { tasks } = await ok(agent.post<Directive>(`/runs/${id}/next`, { max: STEPS }));
  const error = { message: "The carrier answered HTTP 503 Service Unavailable", retryable: false };
  for (const { attempt_id } of tasks) await ok(agent.post(`/attempts/${attempt_id}/result`, { ok: false, error }));
  return id;
}

async function ok<Body>(sent: Promise<{ status: number; text: string; body: Body }>): Promise<Body> {
  const { status, text, body } = await sent;
  if (status >= 300) throw new Error(text);
  return body;
}
