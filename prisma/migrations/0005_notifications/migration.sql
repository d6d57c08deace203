CREATE TABLE channel (
  id text PRIMARY KEY,
  kind text NOT NULL,
  name text NOT NULL UNIQUE,
  queues text[] NOT NULL,
  min_urgency text NOT NULL,
  enabled boolean NOT NULL,
  sealed text NOT NULL,
  shown text NOT NULL,
  origin text NOT NULL,
  created_at timestamptz(3) NOT NULL
);

CREATE TABLE notice (
  id text PRIMARY KEY,
  subject text NOT NULL,
  kind text NOT NULL,
  run_id text NOT NULL,
  item_id text NOT NULL,
  trigger text NOT NULL,
  queue text NOT NULL,
  urgency text NOT NULL,
  at timestamptz(3) NOT NULL,
  pending boolean NOT NULL DEFAULT true,
  delivery_ids text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX ON notice (subject, pending);

CREATE TABLE delivery (
  id text PRIMARY KEY,
  channel_id text NOT NULL REFERENCES channel (id) ON DELETE CASCADE,
  subject text NOT NULL,
  kind text NOT NULL,
  run_id text NOT NULL,
  item_id text NOT NULL,
  count integer NOT NULL,
  trigger text NOT NULL,
  queue text NOT NULL,
  urgency text NOT NULL,
  status text NOT NULL DEFAULT 'pending',
  attempts integer NOT NULL DEFAULT 0,
  problem text,
  detail text,
  created_at timestamptz(3) NOT NULL,
  next_attempt_at timestamptz(3),
  ended_at timestamptz(3)
);
CREATE INDEX ON delivery (status, created_at, id);
CREATE INDEX ON delivery (channel_id);
