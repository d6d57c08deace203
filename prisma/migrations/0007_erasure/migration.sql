ALTER TABLE run ADD COLUMN erasable_since timestamptz(3);
UPDATE run SET erasable_since = (head::json->'ended'->>'at')::timestamptz WHERE status IN ('succeeded', 'aborted');
CREATE INDEX ON run (erasable_since);

CREATE INDEX ON stored_answer (run_id);

CREATE TABLE run_secret (
  run_id text NOT NULL,
  hash text NOT NULL,
  value text NOT NULL,
  PRIMARY KEY (run_id, hash)
);

CREATE FUNCTION refuse_unless_erased() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' AND OLD.stream <> 'system'
    AND (SELECT type FROM audit_event WHERE stream = OLD.stream ORDER BY seq DESC LIMIT 1) = 'run.erased' THEN
    RETURN OLD;
  END IF;
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END
$$;

DROP TRIGGER append_only ON audit_blob;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON audit_blob
  FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased();
CREATE TRIGGER never_emptied BEFORE TRUNCATE ON audit_blob
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
ALTER TABLE audit_blob ENABLE ALWAYS TRIGGER append_only;
ALTER TABLE audit_blob ENABLE ALWAYS TRIGGER never_emptied;

-- The serving role needs no right to delete blobs. The trigger still asks for the erasure's event.
CREATE FUNCTION erase_blobs(erased text) RETURNS integer LANGUAGE sql SECURITY DEFINER AS $$
  WITH deleted AS (DELETE FROM audit_blob WHERE stream = erased RETURNING 1) SELECT count(*)::integer FROM deleted
$$;

-- Otherwise a caller's temporary table could stand in for one of ours.
DO $$
BEGIN
  EXECUTE format('ALTER FUNCTION refuse_unless_erased SET search_path = %I, pg_temp', current_schema());
  EXECUTE format('ALTER FUNCTION erase_blobs SET search_path = %I, pg_temp', current_schema());
END
$$;
