import { setTimeout as sleep } from "node:timers/promises";
import { Gauge, Registry } from "prom-client";
import type { Sql } from "../database/database";

/** Under Prometheus's own 10 s, so that the process is still seen while the database hangs. */
const PATIENCE_MS = 5000;

/** Each query gives `value`, and the labels in its other columns. None reads finished work, which only grows. */
const GAUGES = [
  {
    name: "signalbox_runs",
    help: "Runs that have not ended",
    sql: `SELECT status, (SELECT count(*)::int FROM run WHERE run.status = live.status) AS value
          FROM unnest(ARRAY['running', 'waiting', 'paused']) AS live (status)`,
  },
  {
    name: "signalbox_escalations",
    help: "Escalations that wait for a person",
    sql: `SELECT status, (SELECT count(*)::int FROM escalation WHERE escalation.status = live.status) AS value
          FROM unnest(ARRAY['open', 'claimed']) AS live (status)`,
  },
  {
    name: "signalbox_oldest_escalation_age_seconds",
    help: "How long the oldest of them has waited",
    sql: `SELECT coalesce(extract(epoch FROM now() - min(created_at)), 0)::int AS value
          FROM escalation WHERE status IN ('open', 'claimed')`,
  },
  {
    name: "signalbox_jobs_due",
    help: "Jobs that are due and have not started",
    sql: `SELECT name AS queue, (SELECT count(*)::int FROM pgboss.job
            WHERE job.name = queue.name AND state < 'active' AND start_after <= now()) AS value
          FROM pgboss.queue`,
  },
  {
    name: "signalbox_dead_deliveries",
    help: "Messages that could not be delivered",
    sql: "SELECT count(*)::int AS value FROM delivery WHERE status = 'dead'",
  },
  {
    name: "signalbox_unsealed_events",
    help: "Audit events that no checkpoint covers yet",
    sql: "SELECT count(*)::int AS value FROM unsealed_event",
  },
];

/** What the database holds now, and so the same on every replica. */
export async function storeMetrics(db: Sql): Promise<Registry> {
  const registry = new Registry();
  const registers = [registry];
  const reading = Promise.all(GAUGES.map(({ sql }) => db.query<{ value: number }>(sql))).catch(() => null);
  const results = await Promise.race([reading, sleep(PATIENCE_MS, null, { ref: false })]);
  new Gauge({ name: "signalbox_database_up", help: "Whether the database answered", registers }).set(results ? 1 : 0);
  for (const [index, { name, help }] of GAUGES.entries()) {
    const samples = (results?.[index] ?? []).map(({ value, ...labels }) => ({ value, labels }));
    if (!samples[0]) continue;
    const gauge = new Gauge({ name, help, labelNames: Object.keys(samples[0].labels), registers });
    for (const { labels, value } of samples) gauge.set(labels, value);
  }
  return registry;
}
