DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'mailroom_deliverer') THEN
    CREATE ROLE mailroom_deliverer NOLOGIN; -- send deliveries, and check on them
  END IF;
END $$;

-- A row for each kind that runs one job at a time, naming the job that was claimed last.
CREATE TABLE sole_lease (
  kind varchar(40) PRIMARY KEY REFERENCES job_kind (kind),
  holder_workspace_id uuid,
  holder_job_id uuid
);

CREATE TABLE destination (
  id uuid PRIMARY KEY,
  -- Null would make it the platform's, as it does a key.
  workspace_id uuid REFERENCES workspace (id),
  name varchar(200) NOT NULL,
  type varchar(16) NOT NULL CHECK (type IN ('webhook', 'workspace-store')),
  url varchar(2000),
  check_url varchar(2000),
  idempotent boolean,
  approved boolean NOT NULL,
  -- Encrypted, and led by its key's id. No view shows it.
  sealed_secret varchar(255),
  revision integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (workspace_id, id),
  CONSTRAINT a_webhook_is_complete CHECK (type <> 'webhook'
    OR (url IS NOT NULL AND idempotent IS NOT NULL AND sealed_secret IS NOT NULL))
);
CREATE INDEX destination_newest ON destination (workspace_id, created_at, id);

CREATE TABLE delivery (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  destination_id uuid NOT NULL REFERENCES destination (id),
  -- A copy, so that the destination is this workspace's or no workspace's, and never another's.
  destination_workspace_id uuid,
  document_id uuid NOT NULL,
  version_id uuid,
  -- Its newest job. When that ages out, so does the delivery.
  job_id uuid NOT NULL,
  event_type varchar(100) NOT NULL,
  body text NOT NULL,
  -- Where it was last sent, or was first meant to go.
  url varchar(2000) NOT NULL,
  status varchar(16) NOT NULL DEFAULT 'pending'
    CHECK (status IN ('pending', 'delivered', 'failed', 'unknown')),
  reason varchar(64),
  settled_by varchar(16) CHECK (settled_by IN ('worker', 'receipt', 'admin')),
  -- The job's first attempt whose request may have taken effect.
  in_doubt_since integer,
  -- The HTTP status that the last request was answered with.
  response_status integer,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (workspace_id, id),
  UNIQUE (job_id, workspace_id),
  CONSTRAINT no_other_workspaces_destination CHECK (destination_workspace_id = workspace_id),
  FOREIGN KEY (destination_workspace_id, destination_id) REFERENCES destination (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES document_version (workspace_id, document_id, id),
  FOREIGN KEY (workspace_id, job_id) REFERENCES job (workspace_id, id) ON DELETE CASCADE
);
CREATE INDEX delivery_newest ON delivery (workspace_id, created_at, id);
CREATE INDEX delivery_document ON delivery (document_id);
CREATE INDEX delivery_destination ON delivery (destination_id, created_at, id);
CREATE INDEX delivery_undelivered ON delivery (status, workspace_id, created_at, id)
  WHERE status <> 'delivered';

CREATE TABLE delivery_receipt (
  workspace_id uuid NOT NULL,
  delivery_id uuid NOT NULL,
  -- The sender's webhook-id.
  message_id varchar(255) COLLATE "C" NOT NULL,
  outcome varchar(16) NOT NULL CHECK (outcome IN ('delivered', 'failed')),
  received_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (delivery_id, message_id),
  FOREIGN KEY (workspace_id, delivery_id) REFERENCES delivery (workspace_id, id) ON DELETE CASCADE
);

-- What checks have seen of a delivery, and what they may still spend on it.
CREATE TABLE delivery_check (
  delivery_id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  -- The check that was admitted and has not yet reported.
  job_id uuid,
  -- The destination as it was when a check was last asked for.
  destination_revision integer NOT NULL,
  cooldown_until timestamptz NOT NULL DEFAULT now(),
  in_background boolean NOT NULL DEFAULT false,
  background_checks integer NOT NULL DEFAULT 0 CHECK (background_checks <= 3),
  background_due_at timestamptz NOT NULL DEFAULT now(),
  observation varchar(32)
    CHECK (observation IN ('found', 'absent', 'mismatch', 'unavailable', 'destination_changed')),
  observed_at timestamptz(3),
  FOREIGN KEY (workspace_id, delivery_id) REFERENCES delivery (workspace_id, id) ON DELETE CASCADE
);
CREATE INDEX delivery_check_job ON delivery_check (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX delivery_check_due ON delivery_check (background_due_at) WHERE in_background;

-- One row, which every replica's scheduler shares.
CREATE TABLE check_schedule (
  id integer PRIMARY KEY CHECK (id = 1),
  next_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO check_schedule (id) VALUES (1);

DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY['destination', 'delivery', 'delivery_receipt', 'delivery_check'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table);
  END LOOP;
END $$;

-- A receipt names its destination before its workspace is known. That shows the one row.
CREATE POLICY presented_destination ON destination FOR SELECT
  USING (id = (SELECT nullif(current_setting('mailroom.destination_id', true), '')::uuid));

-- The scheduler finds what admins have enrolled, which is ids and times, and nothing else.
CREATE POLICY enrolled_check ON delivery_check FOR SELECT
  USING (in_background AND (SELECT pg_has_role(session_user, 'mailroom_deliverer', 'USAGE')));
