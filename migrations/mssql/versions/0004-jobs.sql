-- The closed map of what can run. Provisioning fills it from the apps' manifests.
CREATE TABLE mailroom.job_kind (
  kind nvarchar(40) NOT NULL CONSTRAINT job_kind_pkey PRIMARY KEY,
  queue nvarchar(63) NOT NULL CONSTRAINT job_kind_queue UNIQUE,
  role_name nvarchar(63) NOT NULL,
  max_attempts int NOT NULL CONSTRAINT job_kind_max_attempts_check CHECK (max_attempts > 0),
  -- How many wake-ups may be on the queue and not yet claimed.
  dispatch_window int NOT NULL CONSTRAINT job_kind_dispatch_window_check CHECK (dispatch_window > 0),
  -- A paused kind collects work for later. A disabled one gets none from facts.
  state nvarchar(16) NOT NULL
    CONSTRAINT job_kind_state_check CHECK (state IN ('enabled', 'paused', 'disabled')),
  -- The routine that settles the job's subject when the job is given up.
  on_abandon nvarchar(63) NULL
);

CREATE TABLE mailroom.subscription (
  fact nvarchar(100) NOT NULL,
  kind nvarchar(40) NOT NULL CONSTRAINT subscription_kind REFERENCES mailroom.job_kind (kind),
  CONSTRAINT subscription_pkey PRIMARY KEY (fact, kind)
);

-- Whose turn it was last. Dispatchers lock this row to share one window.
CREATE TABLE mailroom.dispatch_turn (
  kind nvarchar(40) NOT NULL CONSTRAINT dispatch_turn_pkey PRIMARY KEY,
  last_served uniqueidentifier NOT NULL,
  CONSTRAINT dispatch_turn_kind FOREIGN KEY (kind) REFERENCES mailroom.job_kind (kind)
);

CREATE TABLE mailroom.job (
  id uniqueidentifier NOT NULL CONSTRAINT job_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT job_workspace REFERENCES mailroom.workspace (id),
  kind nvarchar(40) NOT NULL CONSTRAINT job_of_kind REFERENCES mailroom.job_kind (kind),
  document_id uniqueidentifier NULL,
  version_id uniqueidentifier NULL,
  -- The identity of its wake-up row. A message must repeat both to be believed.
  event_id uniqueidentifier NOT NULL,
  event_type nvarchar(100) NOT NULL,
  correlation_id uniqueidentifier NOT NULL,
  status nvarchar(16) NOT NULL DEFAULT 'queued' CONSTRAINT job_status_check
    CHECK (status IN ('queued', 'running', 'succeeded', 'needs_attention', 'cancelled')),
  attempts int NOT NULL DEFAULT 0,
  max_attempts int NOT NULL,
  due_at datetime2(7) NOT NULL DEFAULT SYSUTCDATETIME(),
  lease_token uniqueidentifier NULL,
  lease_until datetime2(7) NULL,
  -- The last attempt got no answer, so this job may be what broke its worker or engine.
  unanswered bit NOT NULL DEFAULT 0,
  effect_started_at datetime2(3) NULL,
  last_error_category nvarchar(64) NULL,
  last_error_detail nvarchar(300) NULL,
  retry_of uniqueidentifier NULL,
  resolved_at datetime2(3) NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  started_at datetime2(3) NULL,
  finished_at datetime2(3) NULL,
  CONSTRAINT job_in_workspace UNIQUE (workspace_id, id),
  CONSTRAINT job_of_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id),
  CONSTRAINT job_of_version FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES mailroom.document_version (workspace_id, document_id, id),
  CONSTRAINT job_retry_of
    FOREIGN KEY (workspace_id, retry_of) REFERENCES mailroom.job (workspace_id, id),
  CONSTRAINT a_version_comes_with_its_document CHECK (version_id IS NULL OR document_id IS NOT NULL),
  CONSTRAINT only_a_running_job_has_a_lease CHECK (
    IIF(status = 'running', 1, 0) = IIF(lease_token IS NULL, 0, 1)
    AND IIF(status = 'running', 1, 0) = IIF(lease_until IS NULL, 0, 1))
);
CREATE INDEX job_newest ON mailroom.job (workspace_id, created_at, id);
CREATE INDEX job_lease ON mailroom.job (kind, lease_until) INCLUDE (workspace_id, event_id, status)
  WHERE status = N'running';
-- Each holds the whole of its foreign key. A delete checks that key under shared locks, and could
-- otherwise read every job of the workspace.
CREATE INDEX job_document ON mailroom.job (document_id, workspace_id, version_id);
CREATE INDEX job_retry ON mailroom.job (retry_of, workspace_id);

-- waiting:    in the backlog until due_at has passed and its workspace has its turn
-- pending:    to be sent at due_at; a wake-up now holds a place in its kind's window
-- dispatched: on the queue, and sent again at due_at if no worker has claimed the job
-- done:       a worker claimed the job, or the needs-attention message went out
CREATE TABLE mailroom.outbox (
  id uniqueidentifier NOT NULL CONSTRAINT outbox_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  job_id uniqueidentifier NOT NULL,
  kind nvarchar(40) NOT NULL,
  purpose nvarchar(16) NOT NULL
    CONSTRAINT outbox_purpose_check CHECK (purpose IN ('wake_up', 'needs_attention')),
  event_type nvarchar(100) NOT NULL,
  status nvarchar(16) NOT NULL
    CONSTRAINT outbox_status_check CHECK (status IN ('waiting', 'pending', 'dispatched', 'done')),
  due_at datetime2(7) NOT NULL DEFAULT SYSUTCDATETIME(),
  claim_token uniqueidentifier NULL,
  claim_until datetime2(7) NULL,
  -- Sends since the row was last armed, and failures since the last send. Each doubles a delay.
  sends int NOT NULL DEFAULT 0,
  failures int NOT NULL DEFAULT 0,
  last_error nvarchar(300) NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  dispatched_at datetime2(3) NULL,
  CONSTRAINT one_row_per_job_and_purpose UNIQUE (job_id, purpose),
  CONSTRAINT outbox_job FOREIGN KEY (workspace_id, job_id) REFERENCES mailroom.job (workspace_id, id),
  CONSTRAINT a_claim_has_an_expiry
    CHECK (IIF(claim_token IS NULL, 1, 0) = IIF(claim_until IS NULL, 1, 0))
);
-- Each includes what the policy and its queries read, or the optimizer would pass it over.
CREATE INDEX outbox_backlog ON mailroom.outbox (kind, workspace_id, due_at) INCLUDE (status)
  WHERE status = N'waiting';
CREATE INDEX outbox_in_flight ON mailroom.outbox (kind, due_at)
  INCLUDE (workspace_id, status, purpose) WHERE status IN (N'pending', N'dispatched');

-- What a worker made of a version, or why it passed over it.
CREATE TABLE mailroom.job_output (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  version_id uniqueidentifier NOT NULL,
  kind nvarchar(40) NOT NULL CONSTRAINT job_output_kind REFERENCES mailroom.job_kind (kind),
  body nvarchar(max) NULL,
  skip_reason nvarchar(64) NULL,
  handler_revision int NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT job_output_pkey PRIMARY KEY (version_id, kind),
  CONSTRAINT job_output_version FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES mailroom.document_version (workspace_id, document_id, id),
  CONSTRAINT either_a_body_or_a_reason
    CHECK (IIF(body IS NULL, 1, 0) <> IIF(skip_reason IS NULL, 1, 0))
);

-- For diagnosis only: nothing is authorized by a heartbeat.
CREATE TABLE mailroom.heartbeat (
  login nvarchar(128) NOT NULL,
  instance_id uniqueidentifier NOT NULL,
  app nvarchar(64) NOT NULL,
  status nvarchar(16) NOT NULL,
  waiting_for nvarchar(200) NULL,
  started_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  seen_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT heartbeat_pkey PRIMARY KEY (login, instance_id)
);
