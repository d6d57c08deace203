-- For pgbench: the rows that Signalbox writes when a step ends and the next begins, at their sizes, and no reads.
\set n :n + 1
\set next :n + 1
WITH blobs AS (
  INSERT INTO audit_blob (stream, hash, salt, content)
  SELECT 'floor_' || :client_id::text, md5(random()::text) || md5(part::text), repeat('s', 32), repeat('c', 30)
  FROM generate_series(0, 1) AS part
), events AS (
  INSERT INTO audit_event (stream, seq, at, actor_type, actor_id, actor_name, actor_role, type, data, prev_hash, hash)
  SELECT 'floor_' || :client_id::text, :n::int * 2 + part, now(), 'agent', repeat('a', 36), 'bench', 'agent',
    'attempt.started', jsonb_build_object('tool', 'nothing', 'attempt_id', repeat('d', 150)), repeat('p', 64), repeat('h', 64)
  FROM generate_series(0, 1) AS part
), steps AS (
  INSERT INTO step (run_id, id, position, checking, state)
  SELECT 'floor_' || :client_id::text, number::text, number, false, repeat('s', 550) FROM unnest(ARRAY[:n::int, :next::int]) AS number
  ON CONFLICT (run_id, id) DO UPDATE SET state = excluded.state
), attempts AS (
  INSERT INTO attempt (run_id, id, step_id, lease_expires_at, lease_s, interrupted, state)
  SELECT 'floor_' || :client_id::text, number::text, number::text, now() + interval '1 day', 60, false, repeat('a', 350)
  FROM unnest(ARRAY[:n::int, :next::int]) AS number
  ON CONFLICT (run_id, id) DO UPDATE SET state = excluded.state, lease_expires_at = NULL
), answer AS (
  INSERT INTO stored_answer (actor_id, key, request_hash, status, body, run_id)
  VALUES (repeat('a', 36), gen_random_uuid(), repeat('r', 64), 200, repeat('b', 330), 'floor_' || :client_id::text)
)
UPDATE run SET head = repeat('h', 330), audit_seq = :n::int, last_seen_at = now() WHERE id = 'floor_' || :client_id::text;
