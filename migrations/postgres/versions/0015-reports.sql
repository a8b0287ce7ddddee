DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'mailroom_reporter') THEN
    CREATE ROLE mailroom_reporter NOLOGIN; -- present a report's grant, and publish under it
  END IF;
END $$;

-- Authority for one job to perform one operation, once. Grants, decisions and reports are evidence
-- and outlive their jobs, so no foreign key leads from them to a job.
CREATE TABLE capability_grant (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  job_id uuid NOT NULL UNIQUE,
  operation varchar(100) NOT NULL,
  -- A compact JWS. No view shows it.
  signed text,
  status varchar(16) NOT NULL DEFAULT 'Issued' CHECK (status IN ('Issued', 'Revoked', 'Expired',
    'Superseded', 'Claimed', 'Completed', 'FailedNoChange', 'Reconciling', 'PartialCompleted')),
  reason varchar(64),
  state_version integer NOT NULL DEFAULT 1,
  execution_id uuid,
  expires_at timestamptz(3) NOT NULL,
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (workspace_id, id),
  CONSTRAINT only_a_used_grant_has_an_execution
    CHECK ((status IN ('Issued', 'Revoked', 'Expired', 'Superseded')) = (execution_id IS NULL))
);
CREATE INDEX capability_grant_open ON capability_grant (status, updated_at)
  WHERE status IN ('Issued', 'Claimed', 'Reconciling', 'PartialCompleted');

-- A trigger, so that the rule binds the owner and every later routine too.
CREATE FUNCTION guard_capability_grant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.status <> OLD.status AND NOT (
    (OLD.status = 'Issued' AND NEW.status IN ('Revoked', 'Expired', 'Superseded', 'Claimed'))
    OR (OLD.status = 'Claimed' AND NEW.status IN ('Completed', 'FailedNoChange', 'Reconciling'))
    OR (OLD.status = 'Reconciling'
      AND NEW.status IN ('Completed', 'FailedNoChange', 'PartialCompleted'))) THEN
    RAISE EXCEPTION 'A grant cannot make that transition.';
  END IF;
  IF (NEW.id, NEW.job_id, NEW.operation) <> (OLD.id, OLD.job_id, OLD.operation)
    OR NEW.execution_id <> OLD.execution_id OR NEW.expires_at > OLD.expires_at THEN
    RAISE EXCEPTION 'A grant keeps its job and its execution, and is never extended.';
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER guard_capability_grant BEFORE UPDATE ON capability_grant
  FOR EACH ROW EXECUTE FUNCTION guard_capability_grant();

CREATE TABLE grant_event (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  grant_id uuid NOT NULL,
  number integer NOT NULL,
  -- The status that the grant entered, or in snake_case what else befell it.
  event varchar(32) NOT NULL,
  reason varchar(64),
  -- A caller of the API, or a database login.
  actor varchar(128) NOT NULL,
  state_version integer NOT NULL,
  occurred_at timestamptz(3) NOT NULL,
  UNIQUE (grant_id, number),
  FOREIGN KEY (workspace_id, grant_id) REFERENCES capability_grant (workspace_id, id)
);
CREATE INDEX grant_event_in_workspace ON grant_event (workspace_id, grant_id);

-- A row for each change. The rules and the compatibility rule are JSON, each with its own version.
CREATE TABLE report_policy (
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  revision integer NOT NULL,
  version integer NOT NULL,
  rules text NOT NULL,
  compatibility_version integer NOT NULL,
  compatibility text,
  changed_by varchar(128) NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, revision)
);

CREATE TABLE report_decision (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  -- Null unless the request was allowed.
  job_id uuid,
  stage varchar(16) NOT NULL CHECK (stage IN ('request', 'worker')),
  outcome varchar(16) NOT NULL CHECK (outcome IN ('Allowed', 'Denied', 'Deferred')),
  reason_code varchar(64) NOT NULL,
  actor varchar(128) NOT NULL,
  -- As they were asked for. A revision is null if the workspace has no such thing.
  resource_id uuid NOT NULL,
  resource_revision integer,
  destination_id uuid NOT NULL,
  destination_revision integer,
  intent_digest varchar(71) NOT NULL,
  intent_version varchar(32) NOT NULL,
  policy_revision integer NOT NULL,
  policy_version integer NOT NULL,
  policy_fingerprint varchar(71) NOT NULL,
  -- The compatibility rule that let a grant outlast a change.
  compatibility_version integer,
  correlation_id uuid NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (workspace_id, id)
);
CREATE INDEX report_decision_newest ON report_decision (workspace_id, created_at, id);
CREATE INDEX report_decision_job ON report_decision (job_id) WHERE job_id IS NOT NULL;

CREATE TABLE report (
  -- Its job's.
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  grant_id uuid NOT NULL,
  decision_id uuid NOT NULL,
  requested_by varchar(128) NOT NULL,
  resource_revision integer NOT NULL,
  report_type varchar(32) NOT NULL,
  format varchar(16) NOT NULL CHECK (format IN ('pdf', 'csv')),
  destination_id uuid NOT NULL,
  purpose_code varchar(100),
  intent_digest varchar(71) NOT NULL,
  intent_version varchar(32) NOT NULL,
  correlation_id uuid NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id),
  FOREIGN KEY (workspace_id, grant_id) REFERENCES capability_grant (workspace_id, id),
  FOREIGN KEY (workspace_id, decision_id) REFERENCES report_decision (workspace_id, id),
  FOREIGN KEY (workspace_id, destination_id) REFERENCES destination (workspace_id, id)
);
CREATE INDEX report_newest ON report (workspace_id, created_at, id);
CREATE INDEX report_requester ON report (requested_by, created_at, id);
CREATE INDEX report_document ON report (document_id);

-- The ledger. The claim names both blobs before either is written, so that none is ever unknown.
CREATE TABLE report_execution (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  report_id uuid NOT NULL UNIQUE,
  document_id uuid NOT NULL,
  -- The job's last attempt to hold the claim, and the re-evaluation that allowed it.
  attempt integer NOT NULL,
  decision_id uuid NOT NULL,
  staging_id uuid NOT NULL,
  artifact_id uuid NOT NULL,
  -- The version whose text the report quotes.
  excerpt_version_id uuid,
  -- Of the staged bytes, from the moment that their publication begins.
  size integer,
  sha256 varchar(64),
  content_type varchar(128),
  -- Of the artifact, once it is known to hold those bytes. Only then is it served.
  etag varchar(128),
  check_job_id uuid,
  -- What became of a partial result.
  resolution varchar(16) CHECK (resolution IN ('completed', 'discarded')),
  erased_at timestamptz(3),
  FOREIGN KEY (workspace_id, report_id) REFERENCES report (workspace_id, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id),
  FOREIGN KEY (workspace_id, decision_id) REFERENCES report_decision (workspace_id, id)
);
CREATE INDEX report_execution_document ON report_execution (document_id);
CREATE INDEX report_execution_decision ON report_execution (workspace_id, decision_id);
CREATE INDEX report_execution_artifact ON report_execution (artifact_id);
CREATE INDEX report_execution_by_name ON report_execution (workspace_id, artifact_id)
  WHERE etag IS NOT NULL;
CREATE INDEX report_execution_staging ON report_execution (staging_id);
CREATE INDEX report_execution_check ON report_execution (check_job_id)
  WHERE check_job_id IS NOT NULL;

DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY[
    'capability_grant', 'grant_event', 'report_policy', 'report_decision', 'report',
    'report_execution'
  ] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table);
  END LOOP;
END $$;
