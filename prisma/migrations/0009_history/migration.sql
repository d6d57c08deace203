-- A sequence gives positions, so they need no constraint. With these columns, a walk skips events without reading them.
ALTER TABLE audit_event DROP CONSTRAINT audit_event_position_key;
CREATE INDEX ON audit_event (position, at, seq, actor_type);

CREATE INDEX ON audit_event (actor_id);
CREATE INDEX ON audit_event (lower(actor_name));
-- With a pending list, one step in some thousands would wait while that list is merged.
CREATE INDEX ON audit_event USING gin (data jsonb_path_ops) WITH (fastupdate = off);
