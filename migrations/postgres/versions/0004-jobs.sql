-- The closed map of what can run. Provisioning fills it from the apps' manifests.
CREATE TABLE job_kind (
  kind varchar(40) PRIMARY KEY,
  queue varchar(63) NOT NULL UNIQUE,
  role_name varchar(63) NOT NULL,
  max_attempts integer NOT NULL CHECK (max_attempts > 0),
  -- How many wake-ups may be on the queue and not yet claimed.
  dispatch_window integer NOT NULL CHECK (dispatch_window > 0),
  -- A paused kind collects work for later. A disabled one gets none from facts.
  state varchar(16) NOT NULL CHECK (state IN ('enabled', 'paused', 'disabled')),
  -- The routine that settles the job's subject when the job is given up.
  on_abandon varchar(63)
);

CREATE TABLE subscription (
  fact varchar(100) NOT NULL,
  kind varchar(40) NOT NULL REFERENCES job_kind (kind),
  PRIMARY KEY (fact, kind)
);

-- Whose turn it was last. Dispatchers lock this row to share one window.
CREATE TABLE dispatch_turn (
  kind varchar(40) PRIMARY KEY REFERENCES job_kind (kind),
  last_served uuid NOT NULL
);

CREATE TABLE job (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  kind varchar(40) NOT NULL REFERENCES job_kind (kind),
  document_id uuid,
  version_id uuid,
  -- The identity of its wake-up row. A message must repeat both to be believed.
  event_id uuid NOT NULL,
  event_type varchar(100) NOT NULL,
  correlation_id uuid NOT NULL,
  status varchar(16) NOT NULL DEFAULT 'queued'
    CHECK (status IN ('queued', 'running', 'succeeded', 'needs_attention', 'cancelled')),
  attempts integer NOT NULL DEFAULT 0,
  max_attempts integer NOT NULL,
  due_at timestamptz NOT NULL DEFAULT now(),
  lease_token uuid,
  lease_until timestamptz,
  -- The last attempt got no answer, so this job may be what broke its worker or engine.
  unanswered boolean NOT NULL DEFAULT false,
  effect_started_at timestamptz(3),
  last_error_category varchar(64),
  last_error_detail varchar(300),
  retry_of uuid,
  resolved_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  started_at timestamptz(3),
  finished_at timestamptz(3),
  UNIQUE (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES document_version (workspace_id, document_id, id),
  FOREIGN KEY (workspace_id, retry_of) REFERENCES job (workspace_id, id),
  CONSTRAINT a_version_comes_with_its_document CHECK (version_id IS NULL OR document_id IS NOT NULL),
  CONSTRAINT only_a_running_job_has_a_lease CHECK (
    (status = 'running') = (lease_token IS NOT NULL)
    AND (status = 'running') = (lease_until IS NOT NULL))
);
CREATE INDEX job_newest ON job (workspace_id, created_at, id);
CREATE INDEX job_document ON job (document_id) WHERE document_id IS NOT NULL;
CREATE INDEX job_lease ON job (kind, lease_until) WHERE status = 'running';
CREATE INDEX job_retry ON job (retry_of) WHERE retry_of IS NOT NULL;

-- waiting:    in the backlog until due_at has passed and its workspace has its turn
-- pending:    to be sent at due_at; a wake-up now holds a place in its kind's window
-- dispatched: on the queue, and sent again at due_at if no worker has claimed the job
-- done:       a worker claimed the job, or the needs-attention message went out
CREATE TABLE outbox (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  job_id uuid NOT NULL,
  kind varchar(40) NOT NULL,
  purpose varchar(16) NOT NULL CHECK (purpose IN ('wake_up', 'needs_attention')),
  event_type varchar(100) NOT NULL,
  status varchar(16) NOT NULL CHECK (status IN ('waiting', 'pending', 'dispatched', 'done')),
  due_at timestamptz NOT NULL DEFAULT now(),
  claim_token uuid,
  claim_until timestamptz,
  -- Sends since the row was last armed, and failures since the last send. Each doubles a delay.
  sends integer NOT NULL DEFAULT 0,
  failures integer NOT NULL DEFAULT 0,
  last_error varchar(300),
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  dispatched_at timestamptz(3),
  CONSTRAINT one_row_per_job_and_purpose UNIQUE (job_id, purpose),
  FOREIGN KEY (workspace_id, job_id) REFERENCES job (workspace_id, id),
  CONSTRAINT a_claim_has_an_expiry CHECK ((claim_token IS NULL) = (claim_until IS NULL))
);
CREATE INDEX outbox_backlog ON outbox (kind, workspace_id, due_at) WHERE status = 'waiting';
CREATE INDEX outbox_in_flight ON outbox (kind, due_at) WHERE status IN ('pending', 'dispatched');

-- What a worker made of a version, or why it passed over it.
CREATE TABLE job_output (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  version_id uuid NOT NULL,
  kind varchar(40) NOT NULL REFERENCES job_kind (kind),
  body text,
  skip_reason varchar(64),
  handler_revision integer NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (version_id, kind),
  FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES document_version (workspace_id, document_id, id),
  CONSTRAINT either_a_body_or_a_reason CHECK ((body IS NULL) <> (skip_reason IS NULL))
);

-- For diagnosis only: nothing is authorized by a heartbeat.
CREATE TABLE heartbeat (
  login varchar(128) NOT NULL,
  instance_id uuid NOT NULL,
  app varchar(64) NOT NULL,
  status varchar(16) NOT NULL,
  waiting_for varchar(200),
  started_at timestamptz(3) NOT NULL DEFAULT now(),
  seen_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (login, instance_id)
);
