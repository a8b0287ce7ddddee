CREATE ROLE mailroom_automator; -- learn one event's facts, and commit its runs

-- The routine that says whether a fact is worth a job of this kind.
ALTER TABLE mailroom.job_kind ADD only_if nvarchar(63) NULL;

CREATE TABLE mailroom.automation (
  id uniqueidentifier NOT NULL CONSTRAINT automation_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT automation_workspace REFERENCES mailroom.workspace (id),
  name nvarchar(510) NOT NULL,
  fact nvarchar(100) NOT NULL,
  -- JSON, which only the planner reads.
  conditions nvarchar(max) NOT NULL,
  steps nvarchar(max) NOT NULL,
  reads_text bit NOT NULL,
  enabled bit NOT NULL,
  include_rescans bit NOT NULL,
  revision int NOT NULL DEFAULT 1,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  updated_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  -- The row stays, for its runs.
  deleted_at datetime2(3) NULL,
  CONSTRAINT automation_in_workspace UNIQUE (workspace_id, id),
  CONSTRAINT a_deleted_rule_is_off CHECK (deleted_at IS NULL OR enabled = 0)
);
CREATE INDEX automation_newest ON mailroom.automation (workspace_id, created_at, id)
  WHERE deleted_at IS NULL;
CREATE INDEX automation_enabled ON mailroom.automation (fact, workspace_id) WHERE enabled = 1;

CREATE TABLE mailroom.automation_run (
  id uniqueidentifier NOT NULL CONSTRAINT automation_run_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  automation_id uniqueidentifier NOT NULL,
  automation_revision int NOT NULL,
  document_id uniqueidentifier NOT NULL,
  version_id uniqueidentifier NOT NULL,
  fact nvarchar(100) NOT NULL,
  status nvarchar(16) NOT NULL
    CONSTRAINT automation_run_status_check CHECK (status IN ('succeeded', 'failed')),
  steps nvarchar(max) NOT NULL,
  -- No foreign key: a run outlives its job.
  job_id uniqueidentifier NOT NULL,
  correlation_id uniqueidentifier NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT one_run_per_event_and_rule
    UNIQUE (document_id, version_id, fact, automation_id, workspace_id),
  CONSTRAINT automation_run_rule
    FOREIGN KEY (workspace_id, automation_id) REFERENCES mailroom.automation (workspace_id, id),
  CONSTRAINT automation_run_version FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES mailroom.document_version (workspace_id, document_id, id)
);
CREATE INDEX automation_run_newest ON mailroom.automation_run (workspace_id, created_at, id);
CREATE INDEX automation_run_of_rule ON mailroom.automation_run (automation_id, created_at, id);
CREATE INDEX automation_run_failed ON mailroom.automation_run (workspace_id, created_at, id)
  WHERE status = 'failed';
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.automation,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.automation,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.automation_run,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.automation_run;
