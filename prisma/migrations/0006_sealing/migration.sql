CREATE TABLE unsealed_event (
  position bigint PRIMARY KEY,
  stream text NOT NULL,
  seq integer NOT NULL,
  hash text NOT NULL
);

-- Positions commit out of order, so the sealer cannot follow them. It takes what it finds here instead.
CREATE FUNCTION await_sealing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO unsealed_event SELECT position, stream, seq, hash FROM appended;
  RETURN NULL;
END
$$;
CREATE TRIGGER await_sealing AFTER INSERT ON audit_event REFERENCING NEW TABLE AS appended
  FOR EACH STATEMENT EXECUTE FUNCTION await_sealing();
INSERT INTO unsealed_event SELECT position, stream, seq, hash FROM audit_event;

CREATE TABLE log_leaf (
  index bigint PRIMARY KEY,
  stream text NOT NULL,
  seq integer NOT NULL,
  hash text NOT NULL,
  UNIQUE (stream, seq)
);

CREATE TABLE log_node (
  size bigint NOT NULL,
  start bigint NOT NULL,
  hash text NOT NULL,
  PRIMARY KEY (size, start)
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON log_leaf
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON log_node
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
ALTER TABLE log_leaf ENABLE ALWAYS TRIGGER append_only;
ALTER TABLE log_node ENABLE ALWAYS TRIGGER append_only;

CREATE TABLE log_head (
  id integer PRIMARY KEY,
  checkpoint text
);
INSERT INTO log_head VALUES (1, NULL);

CREATE TABLE issued_checkpoint (size bigint PRIMARY KEY);

ALTER TABLE channel ADD COLUMN checkpoint_interval_s integer NOT NULL DEFAULT 0;
