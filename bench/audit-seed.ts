import { createHash } from "node:crypto";
import { SYSTEM, type Actor } from "../lib/core/actor";
import { chain } from "../lib/core/audit/chain";
import type { NewEvent } from "../lib/core/audit/event";
import { recordId } from "../lib/core/run/ids";
import type { Sql } from "../lib/server/database/database";

export const IN_EACH_RUN = 100;
const RUNS_AT_ONCE = 50;
const STEPS = 47;

const hex = (text: string): string => createHash("md5").update(text).digest("hex");
export const runIdAt = (run: number): string => `run_${hex(`run ${run}`).slice(0, 20)}`;
/** An event a second. */
export const timeAt = (place: number): string => new Date(Date.UTC(2026, 0, 1) + place * 1000).toISOString();

/** Stores ended runs of 100 events each, chained as the server would. Their `run` rows hold only what the history reads. */
export async function seedRuns(db: Sql, runs: number): Promise<void> {
  // Building an index once is much cheaper than adding to it a million times.
  const indexes = await db.query<{ name: string; definition: string }>(
    `SELECT indexname AS name, indexdef AS definition FROM pg_indexes
     WHERE tablename IN ('audit_event', 'audit_blob') AND indexdef NOT LIKE 'CREATE UNIQUE%'`,
  );
  for (const { name } of indexes) await db.query(`DROP INDEX ${name}`);
  let storing: Promise<void> | undefined;
  for (let first = 0; first < runs; first += RUNS_AT_ONCE) {
    const numbers = Array.from({ length: Math.min(RUNS_AT_ONCE, runs - first) }, (_, index) => first + index);
    const chains = numbers.map((run) => chain(runIdAt(run), null, eventsOf(run, runs), () => hex(`salt ${run}`)));
    await storing;
    storing = store(db, chains);
  }
  await storing;
  for (const { definition } of indexes) await db.query(definition);
  await db.query(
    `INSERT INTO run (id, agent_id, status, risk_level, labels, search, head, brief, tools, audit_seq, audit_hash,
       created_at, last_seen_at)
     SELECT stream, actor_id, 'succeeded', 'low', ARRAY['team=' || position / ${IN_EACH_RUN} % 4, 'order=' || position / ${IN_EACH_RUN}],
       '', '{}', '{"goal":"Ship an order"}', '{"present":[],"former":[]}', seq, hash, at, at
     FROM audit_event WHERE type = 'run.succeeded' ON CONFLICT DO NOTHING`,
  );
  await db.query(
    `INSERT INTO escalation (run_id, id, status, reason, urgency_rank, fingerprint, needs_reviewer, search, state,
       created_at, resolved_at)
     SELECT stream, data->>'escalation_id', 'resolved', data->>'reason', 0, data->>'tool', false, '', '{}', at, at
     FROM audit_event WHERE type = 'escalation.opened'`,
  );
}

async function store(db: Sql, chains: ReturnType<typeof chain>[]): Promise<void> {
  await db.query(
    `WITH blobs AS (INSERT INTO audit_blob SELECT * FROM jsonb_populate_recordset(NULL::audit_blob, $2::text::jsonb))
     INSERT INTO audit_event (stream, seq, at, actor_type, actor_id, actor_name, actor_role, type, data, prev_hash, hash)
     SELECT stream, seq, at, actor->>'type', actor->>'id', actor->>'name', actor->>'role', type, data, prev_hash, hash
     FROM jsonb_to_recordset($1::text::jsonb)
       AS event (stream text, seq int, at timestamptz, actor jsonb, type text, data jsonb, prev_hash text, hash text)`,
    (["events", "blobs"] as const).map((part) => JSON.stringify(chains.flatMap((each): object[] => each[part]))),
  );
}

/** 47 steps, an escalation and a patch. The oldest twentieth of the runs have an agent and a tool that later ones lack. */
function eventsOf(run: number, runs: number): NewEvent[] {
  const id = runIdAt(run);
  const [name, tool] = run < runs / 20 ? ["retired", "retired"] : [`agent-${run % 50}`, `tool_${run % 200}`];
  const agent: Actor = { type: "agent", id: hex(name), name, role: "agent" };
  const person: Actor = {
    type: "user",
    id: hex(`${run % 20}`),
    name: `user-${run % 20}@example.com`,
    role: "reviewer",
  };
  const escalation = { escalation_id: recordId("esc", id, 96), step_id: "step_0", tool, reason: "DEAD_END" };
  const patch = { patch_id: recordId("pat", id, 97), risk: run % 100 === 7 ? "high" : "low", tools: [tool] };
  const attempts = Array.from({ length: STEPS }, (_, step) => {
    const data = { step_id: `step_${step}`, tool, attempt_id: recordId("att", id, 2 + 2 * step) };
    const started = { ...data, number: 1, idempotency_key: hex(data.attempt_id), lease_s: 60 };
    const output = { order: run, text: `The parcel ${run}-${step} is on its way`, items: [1, 2, 3] };
    return [
      { actor: agent, type: "attempt.started", data: started, content: { args: { order: run, step } } },
      {
        actor: agent,
        type: "attempt.succeeded",
        data: { ...data, then: "succeeded" },
        content: { output, effects: [] },
      },
    ];
  });
  return [
    { actor: agent, type: "run.created", data: { risk: "low", steps: STEPS }, content: { goal: "Ship an order" } },
    ...attempts.flat(),
    { actor: SYSTEM, type: "escalation.opened", data: escalation, content: { question: "Which way?" } },
    { actor: person, type: "patch.requested", data: { ...patch, escalation_id: escalation.escalation_id } },
    { actor: person, type: "patch.approved", data: patch, content: { note: "Go by sea" } },
    { actor: person, type: "escalation.resolved", data: escalation, content: { note: null } },
    { actor: agent, type: "run.succeeded", data: {} },
  ].map((event, place) => ({ ...event, at: timeAt(run * IN_EACH_RUN + place) }));
}
