-- In the order that running apps take them, so that none deadlocks with this migration.
LOCK TABLE workspace IN SHARE ROW EXCLUSIVE MODE;
LOCK TABLE document, job IN EXCLUSIVE MODE;

-- True for the wake-up of a rescan, a backfill, or a job that follows from either.
ALTER TABLE outbox ADD COLUMN yields boolean NOT NULL DEFAULT false;
DROP INDEX outbox_backlog;
CREATE INDEX outbox_backlog ON outbox (kind, yields, workspace_id, due_at) WHERE status = 'waiting';

-- Work that yields has turns of its own, or it would make other work skip a workspace.
ALTER TABLE dispatch_turn
  ADD COLUMN last_yielding uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000';

-- Without these, a list of the few that ended badly would read through all that ended well.
CREATE INDEX version_blocked ON document_version (workspace_id, security_status)
  WHERE security_status IN ('malicious', 'unscannable');
CREATE INDEX job_ended_badly ON job (workspace_id, status, created_at, id)
  WHERE status IN ('needs_attention', 'cancelled');

-- A null leaves running jobs uncapped, and any other limit at the API's default.
CREATE TABLE workspace_limit (
  workspace_id uuid PRIMARY KEY REFERENCES workspace (id),
  running_jobs integer CHECK (running_jobs > 0),
  uploads_per_minute integer CHECK (uploads_per_minute > 0),
  stored_bytes bigint CHECK (stored_bytes > 0),
  backlog integer CHECK (backlog > 0)
);

-- Each upload moves paid_until on by its share of a minute, and it may run a minute ahead.
CREATE TABLE upload_rate (
  workspace_id uuid PRIMARY KEY REFERENCES workspace (id),
  paid_until timestamptz NOT NULL
);

-- A workspace stores the sum of its rows. With one row, its uploads would commit one at a time.
CREATE TABLE stored_total (
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  part integer NOT NULL,
  bytes bigint NOT NULL,
  PRIMARY KEY (workspace_id, part)
);

-- A trigger, so that an upload which is under way during this migration is counted exactly once.
CREATE FUNCTION count_stored_bytes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO mailroom.stored_total AS t (workspace_id, part, bytes)
  VALUES (coalesce(NEW.workspace_id, OLD.workspace_id), pg_backend_pid() % 32,
    coalesce(NEW.size, -OLD.size))
  ON CONFLICT (workspace_id, part) DO UPDATE SET bytes = t.bytes + excluded.bytes;
  RETURN NULL;
END $$;
CREATE TRIGGER count_stored_bytes AFTER INSERT OR DELETE ON blob
  FOR EACH ROW EXECUTE FUNCTION count_stored_bytes();

SELECT set_config('mailroom.background', 'on', true);
INSERT INTO stored_total (workspace_id, part, bytes)
SELECT workspace_id, 0, sum(size) FROM blob GROUP BY workspace_id;
SELECT set_config('mailroom.background', 'off', true);

DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY['workspace_limit', 'upload_rate', 'stored_total'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table);
  END LOOP;
END $$;
