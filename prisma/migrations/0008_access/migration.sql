ALTER TABLE person ADD COLUMN deactivated_at timestamptz(3);

CREATE UNIQUE INDEX ON account (provider_id, account_id);
CREATE INDEX ON credential (user_id);

CREATE TABLE throttle (
  key text PRIMARY KEY,
  taken integer NOT NULL,
  ends_at timestamptz(3) NOT NULL
);
