CREATE ROLE mailroom_reporter; -- present a report's grant, and publish under it

-- Authority for one job to perform one operation, once. Grants, decisions and reports are evidence
-- and outlive their jobs, so no foreign key leads from them to a job.
CREATE TABLE mailroom.capability_grant (
  id uniqueidentifier NOT NULL CONSTRAINT capability_grant_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT capability_grant_workspace REFERENCES mailroom.workspace (id),
  job_id uniqueidentifier NOT NULL CONSTRAINT one_grant_per_job UNIQUE,
  operation nvarchar(100) NOT NULL,
  -- A compact JWS. No view shows it.
  signed nvarchar(max) NULL,
  status nvarchar(16) NOT NULL DEFAULT 'Issued' CONSTRAINT capability_grant_status_check
    CHECK (status IN ('Issued', 'Revoked', 'Expired', 'Superseded', 'Claimed', 'Completed',
      'FailedNoChange', 'Reconciling', 'PartialCompleted')),
  reason nvarchar(64) NULL,
  state_version int NOT NULL DEFAULT 1,
  execution_id uniqueidentifier NULL,
  expires_at datetime2(3) NOT NULL,
  updated_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT capability_grant_in_workspace UNIQUE (workspace_id, id),
  CONSTRAINT only_a_used_grant_has_an_execution CHECK (
    IIF(status IN ('Issued', 'Revoked', 'Expired', 'Superseded'), 1, 0)
      = IIF(execution_id IS NULL, 1, 0))
);
CREATE INDEX capability_grant_open ON mailroom.capability_grant (status, updated_at);

CREATE TABLE mailroom.grant_event (
  id uniqueidentifier NOT NULL CONSTRAINT grant_event_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  grant_id uniqueidentifier NOT NULL,
  number int NOT NULL,
  -- The status that the grant entered, or in snake_case what else befell it.
  event nvarchar(32) NOT NULL,
  reason nvarchar(64) NULL,
  -- A caller of the API, or a database login.
  actor nvarchar(128) NOT NULL,
  state_version int NOT NULL,
  occurred_at datetime2(3) NOT NULL,
  CONSTRAINT grant_event_number UNIQUE (grant_id, number),
  CONSTRAINT event_of_grant
    FOREIGN KEY (workspace_id, grant_id) REFERENCES mailroom.capability_grant (workspace_id, id)
);
CREATE INDEX grant_event_in_workspace ON mailroom.grant_event (workspace_id, grant_id);

-- A row for each change. The rules and the compatibility rule are JSON, each with its own version.
CREATE TABLE mailroom.report_policy (
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT report_policy_workspace REFERENCES mailroom.workspace (id),
  revision int NOT NULL,
  version int NOT NULL,
  rules nvarchar(max) NOT NULL,
  compatibility_version int NOT NULL,
  compatibility nvarchar(max) NULL,
  changed_by nvarchar(128) NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT report_policy_pkey PRIMARY KEY (workspace_id, revision)
);

CREATE TABLE mailroom.report_decision (
  id uniqueidentifier NOT NULL CONSTRAINT report_decision_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT report_decision_workspace REFERENCES mailroom.workspace (id),
  -- Null unless the request was allowed.
  job_id uniqueidentifier NULL,
  stage nvarchar(16) NOT NULL
    CONSTRAINT report_decision_stage_check CHECK (stage IN ('request', 'worker')),
  outcome nvarchar(16) NOT NULL
    CONSTRAINT report_decision_outcome_check CHECK (outcome IN ('Allowed', 'Denied', 'Deferred')),
  reason_code nvarchar(64) NOT NULL,
  actor nvarchar(128) NOT NULL,
  -- As they were asked for. A revision is null if the workspace has no such thing.
  resource_id uniqueidentifier NOT NULL,
  resource_revision int NULL,
  destination_id uniqueidentifier NOT NULL,
  destination_revision int NULL,
  intent_digest nvarchar(71) NOT NULL,
  intent_version nvarchar(32) NOT NULL,
  policy_revision int NOT NULL,
  policy_version int NOT NULL,
  policy_fingerprint nvarchar(71) NOT NULL,
  -- The compatibility rule that let a grant outlast a change.
  compatibility_version int NULL,
  correlation_id uniqueidentifier NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT report_decision_in_workspace UNIQUE (workspace_id, id)
);
CREATE INDEX report_decision_newest ON mailroom.report_decision (workspace_id, created_at, id);
CREATE INDEX report_decision_job ON mailroom.report_decision (job_id);

CREATE TABLE mailroom.report (
  -- Its job's.
  id uniqueidentifier NOT NULL CONSTRAINT report_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  grant_id uniqueidentifier NOT NULL,
  decision_id uniqueidentifier NOT NULL,
  requested_by nvarchar(128) COLLATE Latin1_General_100_BIN2 NOT NULL,
  resource_revision int NOT NULL,
  report_type nvarchar(32) NOT NULL,
  format nvarchar(16) NOT NULL CONSTRAINT report_format_check CHECK (format IN ('pdf', 'csv')),
  destination_id uniqueidentifier NOT NULL,
  purpose_code nvarchar(100) NULL,
  intent_digest nvarchar(71) NOT NULL,
  intent_version nvarchar(32) NOT NULL,
  correlation_id uniqueidentifier NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT report_in_workspace UNIQUE (workspace_id, id),
  CONSTRAINT report_of_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id),
  CONSTRAINT report_under_grant
    FOREIGN KEY (workspace_id, grant_id) REFERENCES mailroom.capability_grant (workspace_id, id),
  CONSTRAINT report_by_decision
    FOREIGN KEY (workspace_id, decision_id) REFERENCES mailroom.report_decision (workspace_id, id),
  CONSTRAINT report_to_destination
    FOREIGN KEY (workspace_id, destination_id) REFERENCES mailroom.destination (workspace_id, id)
);
CREATE INDEX report_newest ON mailroom.report (workspace_id, created_at, id);
CREATE INDEX report_requester ON mailroom.report (requested_by, created_at, id);
CREATE INDEX report_document ON mailroom.report (document_id, workspace_id);

-- The ledger. The claim names both blobs before either is written, so that none is ever unknown.
CREATE TABLE mailroom.report_execution (
  id uniqueidentifier NOT NULL CONSTRAINT report_execution_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  report_id uniqueidentifier NOT NULL CONSTRAINT one_execution_per_report UNIQUE,
  document_id uniqueidentifier NOT NULL,
  -- The job's last attempt to hold the claim, and the re-evaluation that allowed it.
  attempt int NOT NULL,
  decision_id uniqueidentifier NOT NULL,
  staging_id uniqueidentifier NOT NULL,
  artifact_id uniqueidentifier NOT NULL,
  -- The version whose text the report quotes.
  excerpt_version_id uniqueidentifier NULL,
  -- Of the staged bytes, from the moment that their publication begins.
  size int NULL,
  sha256 nvarchar(64) NULL,
  content_type nvarchar(128) NULL,
  -- Of the artifact, once it is known to hold those bytes. Only then is it served.
  etag nvarchar(128) NULL,
  check_job_id uniqueidentifier NULL,
  -- What became of a partial result.
  resolution nvarchar(16) NULL
    CONSTRAINT report_execution_resolution_check CHECK (resolution IN ('completed', 'discarded')),
  erased_at datetime2(3) NULL,
  CONSTRAINT execution_of_report
    FOREIGN KEY (workspace_id, report_id) REFERENCES mailroom.report (workspace_id, id),
  CONSTRAINT execution_of_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id),
  CONSTRAINT execution_by_decision
    FOREIGN KEY (workspace_id, decision_id) REFERENCES mailroom.report_decision (workspace_id, id)
);
CREATE INDEX report_execution_document ON mailroom.report_execution (document_id, workspace_id);
CREATE INDEX report_execution_decision ON mailroom.report_execution (workspace_id, decision_id);
CREATE INDEX report_execution_artifact ON mailroom.report_execution (artifact_id);
CREATE INDEX report_execution_staging ON mailroom.report_execution (staging_id);
CREATE INDEX report_execution_check ON mailroom.report_execution (check_job_id);
GO

-- A trigger, so that the rule binds the owner and every later routine too.
CREATE TRIGGER mailroom.guard_capability_grant ON mailroom.capability_grant AFTER UPDATE AS
BEGIN
  SET NOCOUNT ON;
  IF EXISTS (
    SELECT 1 FROM inserted i JOIN deleted d ON d.id = i.id
    WHERE i.status <> d.status AND NOT (
      (d.status = 'Issued' AND i.status IN ('Revoked', 'Expired', 'Superseded', 'Claimed'))
      OR (d.status = 'Claimed' AND i.status IN ('Completed', 'FailedNoChange', 'Reconciling'))
      OR (d.status = 'Reconciling'
        AND i.status IN ('Completed', 'FailedNoChange', 'PartialCompleted'))))
    THROW 50000, 'A grant cannot make that transition.', 1;

  IF EXISTS (SELECT id, job_id, operation FROM inserted EXCEPT SELECT id, job_id, operation FROM deleted)
    OR EXISTS (
      SELECT 1 FROM inserted i JOIN deleted d ON d.id = i.id
      WHERE i.execution_id <> d.execution_id OR i.expires_at > d.expires_at)
    THROW 50000, 'A grant keeps its job and its execution, and is never extended.', 1;
END;
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.capability_grant,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.capability_grant,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.grant_event,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.grant_event,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report_policy,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report_policy,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report_decision,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report_decision,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report_execution,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.report_execution;
