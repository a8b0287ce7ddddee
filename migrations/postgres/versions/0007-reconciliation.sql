DO $$
DECLARE
  v_role text;
BEGIN
  FOREACH v_role IN ARRAY ARRAY[
    'mailroom_reconciler',    -- count what disagrees, across workspaces, and change nothing
    'mailroom_repairer',      -- have a lost wake-up sent again
    'mailroom_pruner',        -- remove finished jobs that have aged out
    'mailroom_orphan_deleter' -- confirm that a blob may be deleted
  ] LOOP
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = v_role) THEN
      EXECUTE format('CREATE ROLE %I NOLOGIN', v_role);
    END IF;
  END LOOP;
END $$;

-- Blobs that a restored database does not know. They are never deleted as orphans. This is no
-- tenant's table, since the restore may have lost the workspace too.
CREATE TABLE shielded_blob (
  -- In full, as storage names it: mailroom-uploads.
  container varchar(63) NOT NULL,
  name varchar(255) COLLATE "C" NOT NULL,
  shielded_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (container, name)
);
