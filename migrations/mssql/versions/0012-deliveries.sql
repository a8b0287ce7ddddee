CREATE ROLE mailroom_deliverer; -- send deliveries, and check on them

-- A row for each kind that runs one job at a time, naming the job that was claimed last.
CREATE TABLE mailroom.sole_lease (
  kind nvarchar(40) NOT NULL CONSTRAINT sole_lease_pkey PRIMARY KEY,
  holder_workspace_id uniqueidentifier NULL,
  holder_job_id uniqueidentifier NULL,
  CONSTRAINT sole_lease_kind FOREIGN KEY (kind) REFERENCES mailroom.job_kind (kind)
);

CREATE TABLE mailroom.destination (
  id uniqueidentifier NOT NULL CONSTRAINT destination_pkey PRIMARY KEY,
  -- Null would make it the platform's, as it does a key.
  workspace_id uniqueidentifier NULL
    CONSTRAINT destination_workspace REFERENCES mailroom.workspace (id),
  name nvarchar(200) NOT NULL,
  type nvarchar(16) NOT NULL
    CONSTRAINT destination_type_check CHECK (type IN ('webhook', 'workspace-store')),
  url nvarchar(2000) COLLATE Latin1_General_100_BIN2 NULL,
  check_url nvarchar(2000) NULL,
  idempotent bit NULL,
  approved bit NOT NULL,
  -- Encrypted, and led by its key's id. No view shows it.
  sealed_secret nvarchar(255) COLLATE Latin1_General_100_BIN2 NULL,
  revision int NOT NULL DEFAULT 1,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  updated_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT destination_in_workspace UNIQUE (workspace_id, id),
  CONSTRAINT a_webhook_is_complete CHECK (type <> 'webhook'
    OR (url IS NOT NULL AND idempotent IS NOT NULL AND sealed_secret IS NOT NULL))
);
CREATE INDEX destination_newest ON mailroom.destination (workspace_id, created_at, id);

CREATE TABLE mailroom.delivery (
  id uniqueidentifier NOT NULL CONSTRAINT delivery_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  destination_id uniqueidentifier NOT NULL
    CONSTRAINT delivery_to_destination REFERENCES mailroom.destination (id),
  -- A copy, so that the destination is this workspace's or no workspace's, and never another's.
  destination_workspace_id uniqueidentifier NULL,
  document_id uniqueidentifier NOT NULL,
  version_id uniqueidentifier NULL,
  -- Its newest job. When that ages out, so does the delivery.
  job_id uniqueidentifier NOT NULL,
  event_type nvarchar(100) NOT NULL,
  body nvarchar(max) NOT NULL,
  -- Where it was last sent, or was first meant to go.
  url nvarchar(2000) COLLATE Latin1_General_100_BIN2 NOT NULL,
  status nvarchar(16) NOT NULL DEFAULT 'pending'
    CONSTRAINT delivery_status_check CHECK (status IN ('pending', 'delivered', 'failed', 'unknown')),
  reason nvarchar(64) NULL,
  settled_by nvarchar(16) NULL
    CONSTRAINT delivery_settled_by_check CHECK (settled_by IN ('worker', 'receipt', 'admin')),
  -- The job's first attempt whose request may have taken effect.
  in_doubt_since int NULL,
  -- The HTTP status that the last request was answered with.
  response_status int NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  updated_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT delivery_in_workspace UNIQUE (workspace_id, id),
  CONSTRAINT one_delivery_per_job UNIQUE (job_id, workspace_id),
  CONSTRAINT no_other_workspaces_destination CHECK (destination_workspace_id = workspace_id),
  CONSTRAINT delivery_to_own_destination FOREIGN KEY (destination_workspace_id, destination_id)
    REFERENCES mailroom.destination (workspace_id, id),
  CONSTRAINT delivery_of_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id),
  CONSTRAINT delivery_of_version FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES mailroom.document_version (workspace_id, document_id, id),
  CONSTRAINT delivery_job
    FOREIGN KEY (workspace_id, job_id) REFERENCES mailroom.job (workspace_id, id) ON DELETE CASCADE
);
CREATE INDEX delivery_newest ON mailroom.delivery (workspace_id, created_at, id);
CREATE INDEX delivery_document ON mailroom.delivery (document_id, workspace_id, version_id);
CREATE INDEX delivery_destination ON mailroom.delivery (destination_id, created_at, id)
  INCLUDE (workspace_id, destination_workspace_id);
CREATE INDEX delivery_by_status ON mailroom.delivery (status, workspace_id, created_at, id);

CREATE TABLE mailroom.delivery_receipt (
  workspace_id uniqueidentifier NOT NULL,
  delivery_id uniqueidentifier NOT NULL,
  -- The sender's webhook-id.
  message_id nvarchar(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
  outcome nvarchar(16) NOT NULL
    CONSTRAINT delivery_receipt_outcome_check CHECK (outcome IN ('delivered', 'failed')),
  received_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT delivery_receipt_pkey PRIMARY KEY (delivery_id, message_id),
  CONSTRAINT receipt_of_delivery FOREIGN KEY (workspace_id, delivery_id)
    REFERENCES mailroom.delivery (workspace_id, id) ON DELETE CASCADE
);

-- What checks have seen of a delivery, and what they may still spend on it.
CREATE TABLE mailroom.delivery_check (
  delivery_id uniqueidentifier NOT NULL CONSTRAINT delivery_check_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  -- The check that was admitted and has not yet reported.
  job_id uniqueidentifier NULL,
  -- The destination as it was when a check was last asked for.
  destination_revision int NOT NULL,
  cooldown_until datetime2(7) NOT NULL DEFAULT SYSUTCDATETIME(),
  in_background bit NOT NULL DEFAULT 0,
  background_checks int NOT NULL DEFAULT 0
    CONSTRAINT delivery_check_budget CHECK (background_checks <= 3),
  background_due_at datetime2(7) NOT NULL DEFAULT SYSUTCDATETIME(),
  observation nvarchar(32) NULL CONSTRAINT delivery_check_observation_check
    CHECK (observation IN ('found', 'absent', 'mismatch', 'unavailable', 'destination_changed')),
  observed_at datetime2(3) NULL,
  CONSTRAINT check_of_delivery FOREIGN KEY (workspace_id, delivery_id)
    REFERENCES mailroom.delivery (workspace_id, id) ON DELETE CASCADE
);
CREATE INDEX delivery_check_job ON mailroom.delivery_check (job_id);
CREATE INDEX delivery_check_due ON mailroom.delivery_check (in_background, background_due_at)
  INCLUDE (workspace_id, cooldown_until, job_id);

-- One row, which every replica's scheduler shares.
CREATE TABLE mailroom.check_schedule (
  id int NOT NULL CONSTRAINT check_schedule_pkey PRIMARY KEY,
  next_at datetime2(7) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT check_schedule_has_one_row CHECK (id = 1)
);
INSERT INTO mailroom.check_schedule (id) VALUES (1);
GO

-- A receipt names its destination before its workspace is known. That shows the one row.
CREATE FUNCTION mailroom.presented_destination (@workspace_id uniqueidentifier, @id uniqueidentifier)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE @id = CAST(SESSION_CONTEXT(N'mailroom.destination_id') AS uniqueidentifier)
  OR EXISTS (SELECT 1 FROM mailroom.own_workspace(@workspace_id));
GO

-- The scheduler finds what admins have enrolled, which is ids and times, and nothing else.
CREATE FUNCTION mailroom.enrolled_check (@workspace_id uniqueidentifier, @in_background bit)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE (@in_background = 1 AND IS_ROLEMEMBER(N'mailroom_deliverer', ORIGINAL_LOGIN()) = 1)
  OR EXISTS (SELECT 1 FROM mailroom.own_workspace(@workspace_id));
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.presented_destination(workspace_id, id) ON mailroom.destination,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.destination,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.delivery,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.delivery,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.delivery_receipt,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.delivery_receipt,
  ADD FILTER PREDICATE mailroom.enrolled_check(workspace_id, in_background)
    ON mailroom.delivery_check,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.delivery_check;
