CREATE TABLE run (
  id text PRIMARY KEY,
  agent_id text NOT NULL,
  external_id text,
  parent_run_id text,
  status text NOT NULL,
  risk_level text NOT NULL,
  labels text[] NOT NULL,
  search text NOT NULL,
  head text NOT NULL,
  brief text NOT NULL,
  tools text NOT NULL,
  audit_seq integer NOT NULL,
  audit_hash text NOT NULL,
  idle_since timestamptz(3),
  created_at timestamptz(3) NOT NULL,
  last_seen_at timestamptz(3) NOT NULL,
  UNIQUE (agent_id, external_id)
);
CREATE INDEX ON run (created_at, id);
CREATE INDEX ON run (status, created_at, id);
CREATE INDEX ON run (parent_run_id);

CREATE TABLE step (
  run_id text NOT NULL,
  id text NOT NULL,
  position integer NOT NULL,
  checking boolean NOT NULL,
  ready_at timestamptz(3),
  state text NOT NULL,
  PRIMARY KEY (run_id, id)
);
CREATE INDEX ON step (run_id, ready_at, position);

CREATE TABLE attempt (
  run_id text NOT NULL,
  id text NOT NULL,
  step_id text NOT NULL,
  lease_expires_at timestamptz(3),
  lease_s double precision NOT NULL,
  interrupted boolean NOT NULL,
  state text NOT NULL,
  PRIMARY KEY (run_id, id)
);
CREATE INDEX ON attempt (lease_expires_at);

CREATE TABLE escalation (
  run_id text NOT NULL,
  id text NOT NULL,
  status text NOT NULL,
  reason text NOT NULL,
  urgency_rank integer NOT NULL,
  tool text,
  fingerprint text NOT NULL,
  needs_reviewer boolean NOT NULL,
  search text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  state text NOT NULL,
  PRIMARY KEY (run_id, id)
);
CREATE INDEX ON escalation (status, urgency_rank, created_at, id);
CREATE INDEX ON escalation (fingerprint);

CREATE TABLE patch (
  run_id text NOT NULL,
  id text NOT NULL,
  status text NOT NULL,
  risk text,
  created_at timestamptz(3) NOT NULL,
  state text NOT NULL,
  PRIMARY KEY (run_id, id)
);
CREATE INDEX ON patch (status, created_at, id);

CREATE TABLE tally (
  run_id text NOT NULL,
  id text NOT NULL,
  state text NOT NULL,
  PRIMARY KEY (run_id, id)
);
