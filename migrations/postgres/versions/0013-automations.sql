DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'mailroom_automator') THEN
    CREATE ROLE mailroom_automator NOLOGIN; -- learn one event's facts, and commit its runs
  END IF;
END $$;

-- The routine that says whether a fact is worth a job of this kind.
ALTER TABLE job_kind ADD COLUMN only_if varchar(63);

CREATE TABLE automation (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  name varchar(255) NOT NULL,
  fact varchar(100) NOT NULL,
  -- JSON, which only the planner reads.
  conditions text NOT NULL,
  steps text NOT NULL,
  reads_text boolean NOT NULL,
  enabled boolean NOT NULL,
  include_rescans boolean NOT NULL,
  revision integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  -- The row stays, for its runs.
  deleted_at timestamptz(3),
  UNIQUE (workspace_id, id),
  CONSTRAINT a_deleted_rule_is_off CHECK (deleted_at IS NULL OR NOT enabled)
);
CREATE INDEX automation_newest ON automation (workspace_id, created_at, id)
  WHERE deleted_at IS NULL;
CREATE INDEX automation_enabled ON automation (fact, workspace_id) WHERE enabled;

CREATE TABLE automation_run (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  automation_id uuid NOT NULL,
  automation_revision integer NOT NULL,
  document_id uuid NOT NULL,
  version_id uuid NOT NULL,
  fact varchar(100) NOT NULL,
  status varchar(16) NOT NULL CHECK (status IN ('succeeded', 'failed')),
  steps text NOT NULL,
  -- No foreign key: a run outlives its job.
  job_id uuid NOT NULL,
  correlation_id uuid NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  CONSTRAINT one_run_per_event_and_rule
    UNIQUE (document_id, version_id, fact, automation_id, workspace_id),
  FOREIGN KEY (workspace_id, automation_id) REFERENCES automation (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES document_version (workspace_id, document_id, id)
);
CREATE INDEX automation_run_newest ON automation_run (workspace_id, created_at, id);
CREATE INDEX automation_run_of_rule ON automation_run (automation_id, created_at, id);
CREATE INDEX automation_run_failed ON automation_run (workspace_id, created_at, id)
  WHERE status = 'failed';

DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY['automation', 'automation_run'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table);
  END LOOP;
END $$;
