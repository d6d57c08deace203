ALTER TABLE escalation
  ADD queue text NOT NULL DEFAULT 'default',
  ADD claimed_by text,
  ADD snoozed_until timestamptz(3),
  ADD due_at timestamptz(3),
  ADD overdue boolean NOT NULL DEFAULT false,
  ADD resolved_at timestamptz(3);
DROP INDEX escalation_fingerprint_idx;
CREATE INDEX ON escalation (fingerprint, resolved_at);
CREATE INDEX ON escalation (fingerprint, urgency_rank, created_at, id) WHERE status <> 'resolved';
CREATE INDEX ON escalation (resolved_at, id) WHERE resolved_at IS NOT NULL;
CREATE INDEX ON escalation (due_at) WHERE due_at IS NOT NULL;

ALTER TABLE patch
  ADD queue text NOT NULL DEFAULT 'default',
  ADD due_at timestamptz(3);
CREATE INDEX ON patch (due_at) WHERE due_at IS NOT NULL;

-- The states are JSON text that PostgreSQL's own functions may refuse, so new fields are put in front as text.
UPDATE escalation SET state = '{"queue":"default","deadline":null,"overdue":false,"expired":false,'
  || '"snoozed_until":null,"comments":[],"gate":null,' || substr(state, 2);
UPDATE patch SET state = '{"queue":"default","deadline":null,"overdue":false,"urgency":null,' || substr(state, 2);
UPDATE escalation SET claimed_by = last.actor_id FROM (
  SELECT DISTINCT ON (data->>'escalation_id') data->>'escalation_id' AS id, actor_id
  FROM audit_event WHERE type = 'escalation.claimed' ORDER BY data->>'escalation_id', seq DESC
) AS last WHERE last.id = escalation.id AND status = 'claimed';
UPDATE escalation SET resolved_at = at FROM audit_event
WHERE type = 'escalation.resolved' AND stream = run_id AND data->>'escalation_id' = escalation.id;

ALTER TABLE policy ADD rules text NOT NULL DEFAULT '{}';

CREATE INDEX ON audit_event (type, at);
-- Insights counts these few among the many of their types.
CREATE INDEX audit_event_overrides ON audit_event (at) WHERE type = 'patch.requested' AND data->>'origin' = 'override';
CREATE INDEX audit_event_held ON audit_event (at) WHERE type = 'escalation.opened' AND data->>'step_status' = 'held';
CREATE INDEX audit_event_undecided ON audit_event (at) WHERE type = 'escalation.resolved' AND actor_type <> 'user';

CREATE TABLE stop (
  id text PRIMARY KEY,
  tool text,
  created_at timestamptz(3) NOT NULL,
  lifted_at timestamptz(3),
  state text NOT NULL
);
CREATE INDEX ON stop (lifted_at);

CREATE TABLE standing_approval (
  id text PRIMARY KEY,
  granted_by text NOT NULL,
  run_id text,
  created_at timestamptz(3) NOT NULL,
  ends_at timestamptz(3),
  state text NOT NULL
);
CREATE INDEX ON standing_approval (run_id, ends_at);

CREATE TABLE saved_view (
  id text PRIMARY KEY,
  user_id text NOT NULL REFERENCES person (id),
  page text NOT NULL,
  name text NOT NULL,
  query text NOT NULL,
  shared boolean NOT NULL,
  created_at timestamptz(3) NOT NULL,
  UNIQUE (user_id, page, name)
);

CREATE TABLE pending_span (
  agent_id text NOT NULL,
  trace_id text NOT NULL,
  span_id text NOT NULL,
  received_at timestamptz(3) NOT NULL,
  span text NOT NULL,
  PRIMARY KEY (agent_id, trace_id, span_id)
);
