CREATE TABLE audit_event (
  stream text NOT NULL,
  seq integer NOT NULL,
  position bigserial UNIQUE,
  at timestamptz(3) NOT NULL,
  actor_type text NOT NULL,
  actor_id text NOT NULL,
  actor_name text NOT NULL,
  actor_role text NOT NULL,
  type text NOT NULL,
  data jsonb NOT NULL,
  prev_hash text,
  hash text NOT NULL,
  PRIMARY KEY (stream, seq)
);

CREATE TABLE audit_blob (
  stream text NOT NULL,
  hash text NOT NULL,
  salt text NOT NULL,
  content text NOT NULL,
  PRIMARY KEY (stream, hash)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_event
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_blob
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Without ALWAYS, setting session_replication_role would switch the triggers off.
ALTER TABLE audit_event ENABLE ALWAYS TRIGGER append_only;
ALTER TABLE audit_blob ENABLE ALWAYS TRIGGER append_only;

CREATE TABLE system_head (
  stream text PRIMARY KEY,
  seq integer NOT NULL,
  hash text
);
INSERT INTO system_head VALUES ('system', 0, NULL);
