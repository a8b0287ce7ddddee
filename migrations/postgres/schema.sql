-- The schema that the migrations make, with every grant. Written by `npm run schema:dump`.
-- For review, not for running: the bodies of routines and views are in their own files.

CREATE ROLE mailroom_api NOLOGIN;
GRANT mailroom_api TO mailroom_role_keeper;

CREATE ROLE mailroom_automator NOLOGIN;
GRANT mailroom_automator TO mailroom_role_keeper;

CREATE ROLE mailroom_background NOLOGIN;
GRANT mailroom_background TO mailroom_role_keeper;

CREATE ROLE mailroom_content_worker NOLOGIN;
GRANT mailroom_content_worker TO mailroom_role_keeper;

CREATE ROLE mailroom_deliverer NOLOGIN;
GRANT mailroom_deliverer TO mailroom_role_keeper;

CREATE ROLE mailroom_dispatcher NOLOGIN;
GRANT mailroom_dispatcher TO mailroom_role_keeper;

CREATE ROLE mailroom_document_reader NOLOGIN;
GRANT mailroom_document_reader TO mailroom_role_keeper;

CREATE ROLE mailroom_extractor NOLOGIN;
GRANT mailroom_extractor TO mailroom_role_keeper;

CREATE ROLE mailroom_orphan_deleter NOLOGIN;
GRANT mailroom_orphan_deleter TO mailroom_role_keeper;

CREATE ROLE mailroom_output_worker NOLOGIN;
GRANT mailroom_output_worker TO mailroom_role_keeper;

CREATE ROLE mailroom_process NOLOGIN;
GRANT mailroom_process TO mailroom_role_keeper;

CREATE ROLE mailroom_pruner NOLOGIN;
GRANT mailroom_pruner TO mailroom_role_keeper;

CREATE ROLE mailroom_purger NOLOGIN;
GRANT mailroom_purger TO mailroom_role_keeper;

CREATE ROLE mailroom_reconciler NOLOGIN;
GRANT mailroom_reconciler TO mailroom_role_keeper;

CREATE ROLE mailroom_repairer NOLOGIN;
GRANT mailroom_repairer TO mailroom_role_keeper;

CREATE ROLE mailroom_reporter NOLOGIN;
GRANT mailroom_reporter TO mailroom_role_keeper;

CREATE ROLE mailroom_role_keeper NOLOGIN;

CREATE ROLE mailroom_scanner NOLOGIN;
GRANT mailroom_scanner TO mailroom_role_keeper;

CREATE ROLE mailroom_text_worker NOLOGIN;
GRANT mailroom_text_worker TO mailroom_role_keeper;

CREATE ROLE mailroom_worker NOLOGIN;
GRANT mailroom_worker TO mailroom_role_keeper;

CREATE DATABASE …;

CREATE SCHEMA mailroom;
GRANT USAGE ON SCHEMA mailroom TO mailroom_process;

CREATE SEQUENCE event_id_seq (
  last_value bigint NOT NULL,
  log_cnt bigint NOT NULL,
  is_called boolean NOT NULL
);

CREATE SEQUENCE signature_set_id_seq (
  last_value bigint NOT NULL,
  log_cnt bigint NOT NULL,
  is_called boolean NOT NULL
);

CREATE TABLE api_key (
  id uuid NOT NULL,
  workspace_id uuid,
  role character varying(16) NOT NULL,
  key_hash character varying(64) NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  revoked_at timestamp(3) with time zone,
  CONSTRAINT api_key_key_hash_key UNIQUE (key_hash),
  CONSTRAINT api_key_pkey PRIMARY KEY (id),
  CONSTRAINT api_key_role_check CHECK (role::text = ANY (ARRAY['admin'::character varying, 'member'::character varying, 'platform'::character varying]::text[])),
  CONSTRAINT api_key_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT only_platform_keys_lack_a_workspace CHECK ((role::text = 'platform'::text) = (workspace_id IS NULL))
);
ALTER TABLE api_key ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX api_key_newest ON api_key USING btree (workspace_id, created_at, id);
CREATE POLICY own_workspace ON api_key AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY presented_key ON api_key AS PERMISSIVE FOR SELECT TO public
  USING ((key_hash)::text = ( SELECT current_setting('mailroom.key_hash'::text, true) AS current_setting));

CREATE TABLE audit_retention (
  id integer NOT NULL,
  days integer NOT NULL,
  CONSTRAINT audit_retention_days_check CHECK (days >= 8 AND days <= 36500),
  CONSTRAINT audit_retention_id_check CHECK (id = 1),
  CONSTRAINT audit_retention_pkey PRIMARY KEY (id)
);

CREATE TABLE automation (
  id uuid NOT NULL,
  workspace_id uuid,
  name character varying(255) NOT NULL,
  fact character varying(100) NOT NULL,
  conditions text NOT NULL,
  steps text NOT NULL,
  reads_text boolean NOT NULL,
  enabled boolean NOT NULL,
  include_rescans boolean NOT NULL,
  revision integer DEFAULT 1 NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  deleted_at timestamp(3) with time zone,
  CONSTRAINT a_deleted_rule_is_off CHECK (deleted_at IS NULL OR NOT enabled),
  CONSTRAINT automation_pkey PRIMARY KEY (id),
  CONSTRAINT automation_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT automation_workspace_id_id_key UNIQUE (workspace_id, id)
);
ALTER TABLE automation ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX automation_enabled ON automation USING btree (fact, workspace_id) WHERE enabled;
CREATE INDEX automation_newest ON automation USING btree (workspace_id, created_at, id) WHERE deleted_at IS NULL;
CREATE POLICY own_workspace ON automation AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY platform_rule ON automation AS PERMISSIVE FOR SELECT TO public
  USING (workspace_id IS NULL);
CREATE POLICY platform_scope ON automation AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id IS NULL) AND ( SELECT (current_setting('mailroom.background'::text, true) = 'platform'::text)));

CREATE TABLE automation_run (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  automation_id uuid NOT NULL,
  automation_revision integer NOT NULL,
  document_id uuid NOT NULL,
  version_id uuid NOT NULL,
  fact character varying(100) NOT NULL,
  status character varying(16) NOT NULL,
  steps text NOT NULL,
  job_id uuid NOT NULL,
  correlation_id uuid NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  unfinished boolean DEFAULT false NOT NULL,
  automation_workspace_id uuid,
  fact_id bigint DEFAULT 0 NOT NULL,
  CONSTRAINT automation_run_own_rule FOREIGN KEY (automation_workspace_id, automation_id) REFERENCES automation(workspace_id, id),
  CONSTRAINT automation_run_pkey PRIMARY KEY (id),
  CONSTRAINT automation_run_rule FOREIGN KEY (automation_id) REFERENCES automation(id),
  CONSTRAINT automation_run_status_check CHECK (status::text = ANY (ARRAY['succeeded'::character varying, 'failed'::character varying]::text[])),
  CONSTRAINT automation_run_workspace_id_document_id_version_id_fkey FOREIGN KEY (workspace_id, document_id, version_id) REFERENCES document_version(workspace_id, document_id, id),
  CONSTRAINT no_other_workspaces_rule CHECK (automation_workspace_id = workspace_id),
  CONSTRAINT one_run_per_event_and_rule UNIQUE (document_id, version_id, fact, automation_id, fact_id, workspace_id)
);
ALTER TABLE automation_run ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX automation_run_failed ON automation_run USING btree (workspace_id, created_at, id) WHERE status::text = 'failed'::text;
CREATE INDEX automation_run_newest ON automation_run USING btree (workspace_id, created_at, id);
CREATE INDEX automation_run_of_platform ON automation_run USING btree (created_at, id) WHERE automation_workspace_id IS NULL;
CREATE INDEX automation_run_of_rule ON automation_run USING btree (automation_id, created_at, id);
CREATE POLICY own_workspace ON automation_run AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY platform_scope ON automation_run AS PERMISSIVE FOR SELECT TO public
  USING ((automation_workspace_id IS NULL) AND ( SELECT (current_setting('mailroom.background'::text, true) = 'platform'::text)));

CREATE TABLE blob (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  size bigint NOT NULL,
  sha256 character varying(64) NOT NULL,
  content_type character varying(128) NOT NULL,
  scanned_etag character varying(128),
  found_malicious_at timestamp(3) with time zone,
  appeal_job_id uuid,
  refusal character varying(64),
  source_malicious_at timestamp(3) with time zone,
  cleared_at timestamp(3) with time zone,
  generation integer,
  rescanned_at timestamp(3) with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
  rescan_signature character varying(200),
  CONSTRAINT blob_pkey PRIMARY KEY (id),
  CONSTRAINT blob_size_check CHECK (size >= 0),
  CONSTRAINT blob_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id),
  CONSTRAINT blob_workspace_id_document_id_id_key UNIQUE (workspace_id, document_id, id)
);
ALTER TABLE blob ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX blob_by_name ON blob USING btree (workspace_id, id);
CREATE INDEX blob_of_malware ON blob USING btree (workspace_id) WHERE source_malicious_at IS NOT NULL;
CREATE INDEX blob_to_rescan ON blob USING btree (generation, rescanned_at) INCLUDE (workspace_id, cleared_at, found_malicious_at, source_malicious_at, refusal) WHERE generation IS NOT NULL;
CREATE POLICY own_workspace ON blob AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE TRIGGER count_stored_bytes AFTER INSERT OR DELETE ON blob FOR EACH ROW EXECUTE FUNCTION count_stored_bytes();
CREATE TRIGGER note_blocked_document AFTER UPDATE OF refusal, found_malicious_at ON blob FOR EACH ROW EXECUTE FUNCTION note_blocked_document();

CREATE TABLE capability_grant (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  job_id uuid NOT NULL,
  operation character varying(100) NOT NULL,
  signed text,
  status character varying(16) DEFAULT 'Issued'::character varying NOT NULL,
  reason character varying(64),
  state_version integer DEFAULT 1 NOT NULL,
  execution_id uuid,
  expires_at timestamp(3) with time zone NOT NULL,
  updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT capability_grant_job_id_key UNIQUE (job_id),
  CONSTRAINT capability_grant_pkey PRIMARY KEY (id),
  CONSTRAINT capability_grant_status_check CHECK (status::text = ANY (ARRAY['Issued'::character varying, 'Revoked'::character varying, 'Expired'::character varying, 'Superseded'::character varying, 'Claimed'::character varying, 'Completed'::character varying, 'FailedNoChange'::character varying, 'Reconciling'::character varying, 'PartialCompleted'::character varying]::text[])),
  CONSTRAINT capability_grant_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT capability_grant_workspace_id_id_key UNIQUE (workspace_id, id),
  CONSTRAINT only_a_used_grant_has_an_execution CHECK ((status::text = ANY (ARRAY['Issued'::character varying, 'Revoked'::character varying, 'Expired'::character varying, 'Superseded'::character varying]::text[])) = (execution_id IS NULL))
);
ALTER TABLE capability_grant ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX capability_grant_open ON capability_grant USING btree (status, updated_at) WHERE status::text = ANY (ARRAY['Issued'::character varying, 'Claimed'::character varying, 'Reconciling'::character varying, 'PartialCompleted'::character varying]::text[]);
CREATE POLICY own_workspace ON capability_grant AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE TRIGGER guard_capability_grant BEFORE UPDATE ON capability_grant FOR EACH ROW EXECUTE FUNCTION guard_capability_grant();

CREATE TABLE check_schedule (
  id integer NOT NULL,
  next_at timestamp with time zone DEFAULT now() NOT NULL,
  CONSTRAINT check_schedule_id_check CHECK (id = 1),
  CONSTRAINT check_schedule_pkey PRIMARY KEY (id)
);

CREATE TABLE child_blob (
  blob_id uuid NOT NULL,
  child_id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  source_blob_id uuid NOT NULL,
  kind character varying(40) NOT NULL,
  root_blob_id uuid NOT NULL,
  depth integer NOT NULL,
  position integer NOT NULL,
  size bigint NOT NULL,
  sha256 character varying(64) NOT NULL,
  name_sha256 character varying(64) NOT NULL,
  CONSTRAINT child_blob_pkey PRIMARY KEY (blob_id),
  CONSTRAINT child_blob_workspace_id_document_id_source_blob_id_fkey FOREIGN KEY (workspace_id, document_id, source_blob_id) REFERENCES blob(workspace_id, document_id, id)
);
ALTER TABLE child_blob ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX child_blob_of_root ON child_blob USING btree (root_blob_id);
CREATE INDEX child_blob_of_source ON child_blob USING btree (document_id, source_blob_id, workspace_id);
CREATE POLICY own_workspace ON child_blob AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE delivery (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  destination_id uuid NOT NULL,
  destination_workspace_id uuid,
  document_id uuid NOT NULL,
  version_id uuid,
  job_id uuid NOT NULL,
  event_type character varying(100) NOT NULL,
  body text NOT NULL,
  url character varying(2000) NOT NULL,
  status character varying(16) DEFAULT 'pending'::character varying NOT NULL,
  reason character varying(64),
  settled_by character varying(16),
  in_doubt_since integer,
  response_status integer,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  has_lasting_doubt boolean DEFAULT false NOT NULL,
  earlier_attempts integer DEFAULT 0 NOT NULL,
  CONSTRAINT delivery_destination_id_fkey FOREIGN KEY (destination_id) REFERENCES destination(id),
  CONSTRAINT delivery_destination_workspace_id_destination_id_fkey FOREIGN KEY (destination_workspace_id, destination_id) REFERENCES destination(workspace_id, id),
  CONSTRAINT delivery_job_id_workspace_id_key UNIQUE (job_id, workspace_id),
  CONSTRAINT delivery_pkey PRIMARY KEY (id),
  CONSTRAINT delivery_settled_by_check CHECK (settled_by::text = ANY (ARRAY['worker'::character varying, 'receipt'::character varying, 'admin'::character varying]::text[])),
  CONSTRAINT delivery_status_check CHECK (status::text = ANY (ARRAY['pending'::character varying, 'delivered'::character varying, 'failed'::character varying, 'unknown'::character varying]::text[])),
  CONSTRAINT delivery_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id),
  CONSTRAINT delivery_workspace_id_document_id_version_id_fkey FOREIGN KEY (workspace_id, document_id, version_id) REFERENCES document_version(workspace_id, document_id, id),
  CONSTRAINT delivery_workspace_id_id_key UNIQUE (workspace_id, id),
  CONSTRAINT delivery_workspace_id_job_id_fkey FOREIGN KEY (workspace_id, job_id) REFERENCES job(workspace_id, id) ON DELETE CASCADE,
  CONSTRAINT no_other_workspaces_destination CHECK (destination_workspace_id = workspace_id)
);
ALTER TABLE delivery ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX delivery_destination ON delivery USING btree (destination_id, created_at, id);
CREATE INDEX delivery_document ON delivery USING btree (document_id);
CREATE INDEX delivery_newest ON delivery USING btree (workspace_id, created_at, id);
CREATE INDEX delivery_to_platform_by_status ON delivery USING btree (status, created_at, id) WHERE destination_workspace_id IS NULL;
CREATE INDEX delivery_undelivered ON delivery USING btree (status, workspace_id, created_at, id) WHERE status::text <> 'delivered'::text;
CREATE POLICY own_workspace ON delivery AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY platform_scope ON delivery AS PERMISSIVE FOR SELECT TO public
  USING ((destination_workspace_id IS NULL) AND ( SELECT (current_setting('mailroom.background'::text, true) = 'platform'::text)));

CREATE TABLE delivery_check (
  delivery_id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  job_id uuid,
  destination_revision integer NOT NULL,
  cooldown_until timestamp with time zone DEFAULT now() NOT NULL,
  in_background boolean DEFAULT false NOT NULL,
  background_checks integer DEFAULT 0 NOT NULL,
  background_due_at timestamp with time zone DEFAULT now() NOT NULL,
  observation character varying(32),
  observed_at timestamp(3) with time zone,
  CONSTRAINT delivery_check_background_checks_check CHECK (background_checks <= 3),
  CONSTRAINT delivery_check_observation_check CHECK (observation::text = ANY (ARRAY['found'::character varying, 'absent'::character varying, 'mismatch'::character varying, 'unavailable'::character varying, 'destination_changed'::character varying]::text[])),
  CONSTRAINT delivery_check_pkey PRIMARY KEY (delivery_id),
  CONSTRAINT delivery_check_workspace_id_delivery_id_fkey FOREIGN KEY (workspace_id, delivery_id) REFERENCES delivery(workspace_id, id) ON DELETE CASCADE
);
ALTER TABLE delivery_check ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX delivery_check_due ON delivery_check USING btree (background_due_at) WHERE in_background;
CREATE INDEX delivery_check_job ON delivery_check USING btree (job_id) WHERE job_id IS NOT NULL;
CREATE POLICY enrolled_check ON delivery_check AS PERMISSIVE FOR SELECT TO public
  USING (in_background AND ( SELECT pg_has_role(SESSION_USER, 'mailroom_deliverer'::name, 'USAGE'::text) AS pg_has_role));
CREATE POLICY own_workspace ON delivery_check AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE delivery_receipt (
  workspace_id uuid NOT NULL,
  delivery_id uuid NOT NULL,
  message_id character varying(255) COLLATE "C" NOT NULL,
  outcome character varying(16) NOT NULL,
  received_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT delivery_receipt_outcome_check CHECK (outcome::text = ANY (ARRAY['delivered'::character varying, 'failed'::character varying]::text[])),
  CONSTRAINT delivery_receipt_pkey PRIMARY KEY (delivery_id, message_id),
  CONSTRAINT delivery_receipt_workspace_id_delivery_id_fkey FOREIGN KEY (workspace_id, delivery_id) REFERENCES delivery(workspace_id, id) ON DELETE CASCADE
);
ALTER TABLE delivery_receipt ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON delivery_receipt AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE destination (
  id uuid NOT NULL,
  workspace_id uuid,
  name character varying(200) NOT NULL,
  type character varying(16) NOT NULL,
  url character varying(2000),
  check_url character varying(2000),
  idempotent boolean,
  approved boolean NOT NULL,
  sealed_secret character varying(255),
  revision integer DEFAULT 1 NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  old_sealed_secret character varying(255),
  old_secret_until timestamp(3) with time zone,
  withdrawn_at timestamp(3) with time zone,
  deleted_at timestamp(3) with time zone,
  CONSTRAINT a_webhook_is_complete CHECK (type::text <> 'webhook'::text OR url IS NOT NULL AND idempotent IS NOT NULL AND sealed_secret IS NOT NULL),
  CONSTRAINT destination_pkey PRIMARY KEY (id),
  CONSTRAINT destination_type_check CHECK (type::text = ANY (ARRAY['webhook'::character varying, 'workspace-store'::character varying]::text[])),
  CONSTRAINT destination_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT destination_workspace_id_id_key UNIQUE (workspace_id, id)
);
ALTER TABLE destination ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX destination_newest ON destination USING btree (workspace_id, created_at, id);
CREATE POLICY own_workspace ON destination AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY platform_scope ON destination AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id IS NULL) AND ( SELECT (current_setting('mailroom.background'::text, true) = 'platform'::text)));
CREATE POLICY platform_webhook ON destination AS PERMISSIVE FOR SELECT TO public
  USING (workspace_id IS NULL);
CREATE POLICY presented_destination ON destination AS PERMISSIVE FOR SELECT TO public
  USING (id = ( SELECT (NULLIF(current_setting('mailroom.destination_id'::text, true), ''::text))::uuid AS "nullif"));
CREATE UNIQUE INDEX one_platform_webhook ON destination USING btree (type) WHERE workspace_id IS NULL;

CREATE TABLE discarded_blob (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  container character varying(63) NOT NULL,
  CONSTRAINT discarded_blob_pkey PRIMARY KEY (id),
  CONSTRAINT discarded_blob_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE discarded_blob ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX discarded_blob_of_workspace ON discarded_blob USING btree (workspace_id);
CREATE POLICY own_workspace ON discarded_blob AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE dispatch_turn (
  kind character varying(40) NOT NULL,
  last_served uuid NOT NULL,
  last_low_priority uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
  last_lane uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
  awake_until timestamp with time zone DEFAULT now() NOT NULL,
  usual_in_a_row integer DEFAULT 0 NOT NULL,
  CONSTRAINT dispatch_turn_kind_fkey FOREIGN KEY (kind) REFERENCES job_kind(kind),
  CONSTRAINT dispatch_turn_pkey PRIMARY KEY (kind)
);

CREATE TABLE document (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  external_id character varying(255),
  name character varying(255) NOT NULL,
  classification character varying(16) DEFAULT 'Internal'::character varying NOT NULL,
  fields text NOT NULL,
  revision integer DEFAULT 1 NOT NULL,
  current_version integer DEFAULT 1 NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  deleted_at timestamp(3) with time zone,
  parent_id uuid,
  uploaded_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  blocked_at timestamp(3) with time zone,
  own_expires_at timestamp(3) with time zone,
  ancestor_expires_at timestamp(3) with time zone,
  ancestor_uploaded_at timestamp(3) with time zone,
  ancestor_blocked_at timestamp(3) with time zone,
  hold character varying(16),
  CONSTRAINT a_held_document_is_not_deleted CHECK (hold IS NULL OR deleted_at IS NULL),
  CONSTRAINT document_classification_check CHECK (classification::text = ANY (ARRAY['Public'::character varying, 'Internal'::character varying, 'Confidential'::character varying, 'Restricted'::character varying]::text[])),
  CONSTRAINT document_hold_check CHECK (hold::text = ANY (ARRAY['own'::character varying, 'ancestor'::character varying, 'descendant'::character varying]::text[])),
  CONSTRAINT document_parent FOREIGN KEY (workspace_id, parent_id) REFERENCES document(workspace_id, id),
  CONSTRAINT document_pkey PRIMARY KEY (id),
  CONSTRAINT document_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT document_workspace_id_id_key UNIQUE (workspace_id, id)
);
ALTER TABLE document ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX document_aging ON document USING btree (workspace_id, uploaded_at) WHERE own_expires_at IS NULL AND hold IS NULL AND deleted_at IS NULL;
CREATE INDEX document_blocked ON document USING btree (workspace_id, blocked_at) WHERE blocked_at IS NOT NULL AND own_expires_at IS NULL AND hold IS NULL AND deleted_at IS NULL;
CREATE INDEX document_children ON document USING btree (parent_id, workspace_id) WHERE parent_id IS NOT NULL;
CREATE INDEX document_expiring ON document USING btree (own_expires_at) WHERE own_expires_at IS NOT NULL AND hold IS NULL AND deleted_at IS NULL;
CREATE INDEX document_external_id ON document USING btree (workspace_id, external_id) WHERE external_id IS NOT NULL;
CREATE INDEX document_held ON document USING btree (workspace_id, created_at, id) WHERE hold::text = 'own'::text;
CREATE INDEX document_newest ON document USING btree (workspace_id, created_at, id);
CREATE INDEX document_updated ON document USING btree (updated_at, workspace_id);
CREATE POLICY own_workspace ON document AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE TRIGGER guard_new_hold BEFORE UPDATE OF hold ON document FOR EACH ROW WHEN (new.hold::text = 'own'::text AND old.hold::text IS DISTINCT FROM 'own'::text) EXECUTE FUNCTION guard_new_hold();
CREATE TRIGGER pass_on_dates AFTER UPDATE OF own_expires_at, uploaded_at, blocked_at, hold, ancestor_expires_at, ancestor_uploaded_at, ancestor_blocked_at ON document FOR EACH ROW EXECUTE FUNCTION pass_on_dates();

CREATE TABLE document_tag (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  tag character varying(100) COLLATE "C" NOT NULL,
  position integer NOT NULL,
  CONSTRAINT document_tag_pkey PRIMARY KEY (document_id, tag),
  CONSTRAINT document_tag_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id)
);
ALTER TABLE document_tag ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX document_tag_lookup ON document_tag USING btree (workspace_id, tag, document_id);
CREATE POLICY own_workspace ON document_tag AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE document_version (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  number integer NOT NULL,
  origin character varying(16) NOT NULL,
  blob_id uuid NOT NULL,
  file_name character varying(255),
  job_id uuid NOT NULL,
  security_status character varying(16) DEFAULT 'pending'::character varying NOT NULL,
  reason character varying(64),
  signature character varying(200),
  engine_name character varying(64),
  engine_version character varying(64),
  signature_version character varying(64),
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  scanned_at timestamp(3) with time zone,
  policy_revision integer,
  CONSTRAINT a_verdict_names_its_engine CHECK ((security_status::text <> ALL (ARRAY['clean'::character varying, 'malicious'::character varying, 'unscannable'::character varying, 'rejected'::character varying]::text[])) OR engine_name IS NOT NULL),
  CONSTRAINT document_version_document_id_number_key UNIQUE (document_id, number),
  CONSTRAINT document_version_origin_check CHECK (origin::text = ANY (ARRAY['upload'::character varying, 'rescan'::character varying]::text[])),
  CONSTRAINT document_version_pkey PRIMARY KEY (id),
  CONSTRAINT document_version_security_status_check CHECK (security_status::text = ANY (ARRAY['pending'::character varying, 'scanning'::character varying, 'clean'::character varying, 'malicious'::character varying, 'unscannable'::character varying, 'rejected'::character varying, 'failed'::character varying, 'timed_out'::character varying]::text[])),
  CONSTRAINT document_version_workspace_id_document_id_blob_id_fkey FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES blob(workspace_id, document_id, id),
  CONSTRAINT document_version_workspace_id_document_id_id_key UNIQUE (workspace_id, document_id, id),
  CONSTRAINT only_a_blocked_version_has_a_reason CHECK ((security_status::text = ANY (ARRAY['pending'::character varying, 'scanning'::character varying, 'clean'::character varying]::text[])) = (reason IS NULL))
);
ALTER TABLE document_version ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX upload_waiting ON document_version USING btree (workspace_id) WHERE security_status::text = 'pending'::text AND origin::text = 'upload'::text;
CREATE INDEX version_blocked ON document_version USING btree (workspace_id, security_status) WHERE security_status::text = ANY (ARRAY['malicious'::character varying, 'unscannable'::character varying, 'rejected'::character varying]::text[]);
CREATE INDEX version_by_development_engine ON document_version USING btree (scanned_at) WHERE engine_name::text = 'development'::text;
CREATE INDEX version_without_result ON document_version USING btree (job_id) WHERE security_status::text = ANY (ARRAY['pending'::character varying, 'scanning'::character varying, 'failed'::character varying, 'timed_out'::character varying]::text[]);
CREATE POLICY own_workspace ON document_version AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE TRIGGER guard_document_version BEFORE UPDATE ON document_version FOR EACH ROW EXECUTE FUNCTION guard_document_version();
CREATE TRIGGER guard_held_version BEFORE DELETE ON document_version FOR EACH ROW EXECUTE FUNCTION guard_held_version();

CREATE TABLE event (
  id bigint GENERATED AS IDENTITY NOT NULL,
  workspace_id uuid NOT NULL,
  occurred_at timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
  action character varying(100) NOT NULL,
  actor character varying(128) NOT NULL,
  cause_id bigint,
  document_id uuid,
  version_id uuid,
  job_id uuid,
  kind character varying(40),
  subject_id uuid,
  code character varying(64),
  reason character varying(64),
  attempt integer,
  started_at timestamp(3) with time zone,
  backlog_change integer NOT NULL,
  actor_detail character varying(4000),
  trail_position bigint,
  CONSTRAINT event_pkey PRIMARY KEY (workspace_id, occurred_at, id),
  CONSTRAINT event_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id)
);
ALTER TABLE event ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX event_ageing ON event USING btree (occurred_at) WHERE document_id IS NULL OR action::text = 'document.purged'::text;
CREATE INDEX event_in_trail ON event USING btree (workspace_id, trail_position, occurred_at) WHERE trail_position > 0;
CREATE INDEX event_in_trail_by_action ON event USING btree (workspace_id, action, trail_position, occurred_at) WHERE trail_position > 0;
CREATE INDEX event_of_document ON event USING btree (document_id, workspace_id);
CREATE INDEX event_unplaced ON event USING btree (workspace_id, occurred_at, id) WHERE trail_position = 0;
CREATE POLICY own_workspace ON event AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE TRIGGER guard_event BEFORE UPDATE ON event FOR EACH ROW EXECUTE FUNCTION guard_event();

CREATE TABLE grant_event (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  grant_id uuid NOT NULL,
  number integer NOT NULL,
  event character varying(32) NOT NULL,
  reason character varying(64),
  actor character varying(128) NOT NULL,
  state_version integer NOT NULL,
  occurred_at timestamp(3) with time zone NOT NULL,
  CONSTRAINT grant_event_grant_id_number_key UNIQUE (grant_id, number),
  CONSTRAINT grant_event_pkey PRIMARY KEY (id),
  CONSTRAINT grant_event_workspace_id_grant_id_fkey FOREIGN KEY (workspace_id, grant_id) REFERENCES capability_grant(workspace_id, id)
);
ALTER TABLE grant_event ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX grant_event_in_workspace ON grant_event USING btree (workspace_id, grant_id);
CREATE POLICY own_workspace ON grant_event AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE heartbeat (
  login character varying(128) NOT NULL,
  instance_id uuid NOT NULL,
  app character varying(64) NOT NULL,
  status character varying(16) NOT NULL,
  waiting_for character varying(200),
  started_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  seen_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  engine character varying(64),
  CONSTRAINT heartbeat_pkey PRIMARY KEY (login, instance_id)
);

CREATE TABLE idempotency_key (
  workspace_id uuid NOT NULL,
  key_hash character varying(64) NOT NULL,
  document_id uuid NOT NULL,
  sha256 character varying(64),
  CONSTRAINT idempotency_key_pkey PRIMARY KEY (workspace_id, key_hash),
  CONSTRAINT idempotency_key_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id)
);
ALTER TABLE idempotency_key ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX idempotency_key_document ON idempotency_key USING btree (document_id);
CREATE POLICY own_workspace ON idempotency_key AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE job (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  kind character varying(40) NOT NULL,
  document_id uuid,
  version_id uuid,
  event_id uuid NOT NULL,
  event_type character varying(100) NOT NULL,
  correlation_id uuid NOT NULL,
  status character varying(16) DEFAULT 'queued'::character varying NOT NULL,
  attempts integer DEFAULT 0 NOT NULL,
  max_attempts integer NOT NULL,
  due_at timestamp with time zone DEFAULT now() NOT NULL,
  lease_token uuid,
  lease_until timestamp with time zone,
  unanswered boolean DEFAULT false NOT NULL,
  effect_started_at timestamp(3) with time zone,
  last_error_category character varying(64),
  last_error_detail character varying(300),
  retry_of uuid,
  resolved_at timestamp(3) with time zone,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  started_at timestamp(3) with time zone,
  finished_at timestamp(3) with time zone,
  is_live boolean DEFAULT true NOT NULL,
  remainder text,
  low_priority boolean DEFAULT false NOT NULL,
  lane uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
  reserved_until timestamp with time zone,
  must_finish boolean DEFAULT false NOT NULL,
  operator_only boolean DEFAULT false NOT NULL,
  pinned boolean DEFAULT false NOT NULL,
  cause_id bigint,
  awaits_input boolean DEFAULT false NOT NULL,
  counts_as_backlog boolean DEFAULT false NOT NULL,
  first_deferred_at timestamp with time zone,
  defer_reason character varying(64),
  lined_up_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
  set_aside boolean GENERATED ALWAYS AS due_at > lined_up_at NOT NULL,
  CONSTRAINT a_version_comes_with_its_document CHECK (version_id IS NULL OR document_id IS NOT NULL),
  CONSTRAINT job_kind_fkey FOREIGN KEY (kind) REFERENCES job_kind(kind),
  CONSTRAINT job_pkey PRIMARY KEY (id),
  CONSTRAINT job_status_check CHECK (status::text = ANY (ARRAY['queued'::character varying, 'running'::character varying, 'succeeded'::character varying, 'needs_attention'::character varying, 'cancelled'::character varying]::text[])),
  CONSTRAINT job_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id),
  CONSTRAINT job_workspace_id_document_id_version_id_fkey FOREIGN KEY (workspace_id, document_id, version_id) REFERENCES document_version(workspace_id, document_id, id),
  CONSTRAINT job_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT job_workspace_id_id_key UNIQUE (workspace_id, id),
  CONSTRAINT job_workspace_id_retry_of_fkey FOREIGN KEY (workspace_id, retry_of) REFERENCES job(workspace_id, id),
  CONSTRAINT only_a_running_job_has_a_lease CHECK ((status::text = 'running'::text) = (lease_token IS NOT NULL) AND (status::text = 'running'::text) = (lease_until IS NOT NULL))
);
ALTER TABLE job ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX job_ageing ON job USING btree (kind, finished_at) WHERE finished_at IS NOT NULL AND NOT pinned;
CREATE INDEX job_alert_in_workspace ON job USING btree (workspace_id, created_at, id) WHERE status::text = 'needs_attention'::text AND resolved_at IS NULL;
CREATE INDEX job_by_correlation ON job USING btree (correlation_id);
CREATE INDEX job_document ON job USING btree (document_id) WHERE document_id IS NOT NULL;
CREATE INDEX job_ended_badly ON job USING btree (workspace_id, status, created_at, id) WHERE status::text = ANY (ARRAY['needs_attention'::character varying, 'cancelled'::character varying]::text[]);
CREATE INDEX job_finished ON job USING btree (kind, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX job_in_turn ON job USING btree (kind, set_aside, low_priority, workspace_id, lane, due_at) WHERE status::text = 'queued'::text;
CREATE INDEX job_lease ON job USING btree (kind, lease_until) WHERE status::text = 'running'::text;
CREATE INDEX job_newest ON job USING btree (workspace_id, created_at, id);
CREATE INDEX job_open_in_workspace ON job USING btree (workspace_id, kind, created_at) WHERE status::text = ANY (ARRAY['queued'::character varying, 'running'::character varying]::text[]);
CREATE INDEX job_requested ON job USING btree (workspace_id) WHERE counts_as_backlog AND status::text = 'queued'::text;
CREATE INDEX job_rescanning ON job USING btree (version_id) WHERE event_type::text = 'signatures.changed'::text AND (status::text = ANY (ARRAY['queued'::character varying, 'running'::character varying]::text[]));
CREATE INDEX job_retry ON job USING btree (retry_of) WHERE retry_of IS NOT NULL;
CREATE INDEX job_set_aside ON job USING btree (kind, due_at) WHERE status::text = 'queued'::text AND set_aside;
CREATE INDEX job_unresolved ON job USING btree (kind, finished_at) WHERE status::text = 'needs_attention'::text AND resolved_at IS NULL;
CREATE POLICY open_work ON job AS PERMISSIVE FOR SELECT TO public
  USING (((status)::text = ANY ((ARRAY['queued'::character varying, 'running'::character varying])::text[])) AND ( SELECT ((current_setting('mailroom.background'::text, true) = 'work'::text) AND pg_has_role(SESSION_USER, 'mailroom_worker'::name, 'USAGE'::text))));
CREATE POLICY own_workspace ON job AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE job_kind (
  kind character varying(40) NOT NULL,
  queue character varying(63) NOT NULL,
  role_name character varying(63) NOT NULL,
  max_attempts integer NOT NULL,
  dispatch_window integer NOT NULL,
  state character varying(16) NOT NULL,
  on_abandon character varying(63),
  on_retry character varying(63),
  output character varying(16),
  handler_revision integer,
  only_if character varying(63),
  max_running integer,
  max_defer_seconds integer DEFAULT 86400 NOT NULL,
  removed_at timestamp(3) with time zone,
  CONSTRAINT job_kind_dispatch_window_check CHECK (dispatch_window > 0),
  CONSTRAINT job_kind_max_attempts_check CHECK (max_attempts > 0),
  CONSTRAINT job_kind_max_running_check CHECK (max_running > 0),
  CONSTRAINT job_kind_output_check CHECK (output::text = ANY (ARRAY['json'::character varying, 'file'::character varying, 'text'::character varying, 'documents'::character varying]::text[])),
  CONSTRAINT job_kind_pkey PRIMARY KEY (kind),
  CONSTRAINT job_kind_queue_key UNIQUE (queue),
  CONSTRAINT job_kind_state_check CHECK (state::text = ANY (ARRAY['enabled'::character varying, 'paused'::character varying, 'disabled'::character varying]::text[]))
);

CREATE TABLE job_output (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  blob_id uuid NOT NULL,
  kind character varying(40) NOT NULL,
  body text,
  skip_reason character varying(64),
  handler_revision integer NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  file_id uuid,
  page_count integer,
  while_blocked boolean DEFAULT false NOT NULL,
  skip_detail character varying(300),
  reading_id uuid,
  part_count integer,
  CONSTRAINT job_output_kind_fkey FOREIGN KEY (kind) REFERENCES job_kind(kind),
  CONSTRAINT job_output_pkey PRIMARY KEY (blob_id, kind, while_blocked),
  CONSTRAINT job_output_source FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES blob(workspace_id, document_id, id),
  CONSTRAINT job_output_workspace_id_document_id_blob_id_fkey FOREIGN KEY (workspace_id, document_id, file_id) REFERENCES output_blob(workspace_id, document_id, id),
  CONSTRAINT one_result_or_a_reason CHECK (num_nonnulls(body, file_id, page_count, skip_reason) = 1)
);
ALTER TABLE job_output ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX job_output_of_document ON job_output USING btree (document_id, workspace_id, file_id);
CREATE POLICY own_workspace ON job_output AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE keyed_request (
  key_hash character varying(64) NOT NULL,
  workspace_id uuid,
  sealed_result text NOT NULL,
  expires_at timestamp with time zone NOT NULL,
  CONSTRAINT keyed_request_pkey PRIMARY KEY (key_hash),
  CONSTRAINT keyed_request_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE keyed_request ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX keyed_request_expiry ON keyed_request USING btree (expires_at);
CREATE INDEX keyed_request_of_workspace ON keyed_request USING btree (workspace_id);
CREATE POLICY own_workspace ON keyed_request AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY platform_scope ON keyed_request AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id IS NULL) AND ( SELECT (current_setting('mailroom.background'::text, true) = 'platform'::text)));

CREATE TABLE name_index (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  words text COLLATE "C" NOT NULL,
  keys tsvector NOT NULL,
  CONSTRAINT name_index_pkey PRIMARY KEY (document_id),
  CONSTRAINT name_index_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id)
);
ALTER TABLE name_index ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX name_index_keys ON name_index USING gin (keys) WITH (gin_pending_list_limit='64');
CREATE POLICY own_workspace ON name_index AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY searched_for ON name_index AS RESTRICTIVE FOR SELECT TO public
  USING (keys @@ ( SELECT (COALESCE(NULLIF(current_setting('mailroom.name_index'::text, true), ''::text), '!_'::text))::tsquery AS "coalesce"));

CREATE TABLE outbox (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  job_id uuid NOT NULL,
  kind character varying(40) NOT NULL,
  purpose character varying(16) NOT NULL,
  event_type character varying(100) NOT NULL,
  status character varying(16) NOT NULL,
  due_at timestamp with time zone DEFAULT now() NOT NULL,
  claim_token uuid,
  claim_until timestamp with time zone,
  sends integer DEFAULT 0 NOT NULL,
  failures integer DEFAULT 0 NOT NULL,
  last_error character varying(300),
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  dispatched_at timestamp(3) with time zone,
  low_priority boolean DEFAULT false NOT NULL,
  CONSTRAINT a_claim_has_an_expiry CHECK ((claim_token IS NULL) = (claim_until IS NULL)),
  CONSTRAINT one_row_per_job_and_purpose UNIQUE (job_id, purpose),
  CONSTRAINT outbox_pkey PRIMARY KEY (id),
  CONSTRAINT outbox_purpose_check CHECK (purpose::text = ANY (ARRAY['wake_up'::character varying, 'needs_attention'::character varying]::text[])),
  CONSTRAINT outbox_status_check CHECK (status::text = ANY (ARRAY['pending'::character varying, 'dispatched'::character varying, 'done'::character varying]::text[])),
  CONSTRAINT outbox_workspace_id_job_id_fkey FOREIGN KEY (workspace_id, job_id) REFERENCES job(workspace_id, id) ON DELETE CASCADE
);
ALTER TABLE outbox ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX outbox_alert ON outbox USING btree (kind) WHERE purpose::text = 'needs_attention'::text;
CREATE INDEX outbox_in_flight ON outbox USING btree (kind, due_at) WHERE status::text = ANY (ARRAY['pending'::character varying, 'dispatched'::character varying]::text[]);
CREATE POLICY own_workspace ON outbox AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE output_blob (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  container character varying(63) NOT NULL,
  size bigint,
  sha256 character varying(64),
  content_type character varying(128),
  etag character varying(128),
  CONSTRAINT output_blob_pkey PRIMARY KEY (id),
  CONSTRAINT output_blob_size_check CHECK (size >= 0),
  CONSTRAINT output_blob_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id),
  CONSTRAINT output_blob_workspace_id_document_id_id_key UNIQUE (workspace_id, document_id, id)
);
ALTER TABLE output_blob ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX output_blob_by_name ON output_blob USING btree (container, workspace_id, id);
CREATE INDEX output_blob_reserved ON output_blob USING btree (document_id) WHERE etag IS NULL;
CREATE POLICY own_workspace ON output_blob AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE protected_orphan (
  container character varying(63) NOT NULL,
  name character varying(255) COLLATE "C" NOT NULL,
  protected_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT protected_orphan_pkey PRIMARY KEY (container, name)
);

CREATE TABLE report (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  grant_id uuid NOT NULL,
  decision_id uuid NOT NULL,
  requested_by character varying(128) NOT NULL,
  resource_revision integer NOT NULL,
  report_type character varying(32) NOT NULL,
  format character varying(16) NOT NULL,
  destination_id uuid NOT NULL,
  purpose_code character varying(100),
  intent_digest character varying(71) NOT NULL,
  intent_version character varying(32) NOT NULL,
  correlation_id uuid NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT report_format_check CHECK (format::text = ANY (ARRAY['pdf'::character varying, 'csv'::character varying]::text[])),
  CONSTRAINT report_pkey PRIMARY KEY (id),
  CONSTRAINT report_workspace_id_decision_id_fkey FOREIGN KEY (workspace_id, decision_id) REFERENCES report_decision(workspace_id, id),
  CONSTRAINT report_workspace_id_destination_id_fkey FOREIGN KEY (workspace_id, destination_id) REFERENCES destination(workspace_id, id),
  CONSTRAINT report_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id),
  CONSTRAINT report_workspace_id_grant_id_fkey FOREIGN KEY (workspace_id, grant_id) REFERENCES capability_grant(workspace_id, id),
  CONSTRAINT report_workspace_id_id_key UNIQUE (workspace_id, id)
);
ALTER TABLE report ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX report_document ON report USING btree (document_id);
CREATE INDEX report_newest ON report USING btree (workspace_id, created_at, id);
CREATE INDEX report_requester ON report USING btree (requested_by, created_at, id);
CREATE POLICY own_workspace ON report AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE report_decision (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  job_id uuid,
  stage character varying(16) NOT NULL,
  outcome character varying(16) NOT NULL,
  reason_code character varying(64) NOT NULL,
  actor character varying(128) NOT NULL,
  resource_id uuid NOT NULL,
  resource_revision integer,
  destination_id uuid NOT NULL,
  destination_revision integer,
  intent_digest character varying(71) NOT NULL,
  intent_version character varying(32) NOT NULL,
  policy_revision integer NOT NULL,
  policy_version integer NOT NULL,
  policy_fingerprint character varying(71) NOT NULL,
  compatibility_version integer,
  correlation_id uuid NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT report_decision_outcome_check CHECK (outcome::text = ANY (ARRAY['Allowed'::character varying, 'Denied'::character varying, 'Deferred'::character varying]::text[])),
  CONSTRAINT report_decision_pkey PRIMARY KEY (id),
  CONSTRAINT report_decision_stage_check CHECK (stage::text = ANY (ARRAY['request'::character varying, 'worker'::character varying]::text[])),
  CONSTRAINT report_decision_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id),
  CONSTRAINT report_decision_workspace_id_id_key UNIQUE (workspace_id, id)
);
ALTER TABLE report_decision ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX report_decision_job ON report_decision USING btree (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX report_decision_newest ON report_decision USING btree (workspace_id, created_at, id);
CREATE POLICY own_workspace ON report_decision AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE report_execution (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  report_id uuid NOT NULL,
  document_id uuid NOT NULL,
  attempt integer NOT NULL,
  decision_id uuid NOT NULL,
  staging_id uuid NOT NULL,
  artifact_id uuid NOT NULL,
  excerpt_version_id uuid,
  size integer,
  sha256 character varying(64),
  content_type character varying(128),
  etag character varying(128),
  check_job_id uuid,
  resolution character varying(16),
  erased_at timestamp(3) with time zone,
  CONSTRAINT report_execution_pkey PRIMARY KEY (id),
  CONSTRAINT report_execution_report_id_key UNIQUE (report_id),
  CONSTRAINT report_execution_resolution_check CHECK (resolution::text = ANY (ARRAY['completed'::character varying, 'discarded'::character varying]::text[])),
  CONSTRAINT report_execution_workspace_id_decision_id_fkey FOREIGN KEY (workspace_id, decision_id) REFERENCES report_decision(workspace_id, id),
  CONSTRAINT report_execution_workspace_id_document_id_fkey FOREIGN KEY (workspace_id, document_id) REFERENCES document(workspace_id, id),
  CONSTRAINT report_execution_workspace_id_report_id_fkey FOREIGN KEY (workspace_id, report_id) REFERENCES report(workspace_id, id)
);
ALTER TABLE report_execution ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX report_execution_artifact ON report_execution USING btree (artifact_id);
CREATE INDEX report_execution_by_name ON report_execution USING btree (workspace_id, artifact_id) WHERE etag IS NOT NULL;
CREATE INDEX report_execution_check ON report_execution USING btree (check_job_id) WHERE check_job_id IS NOT NULL;
CREATE INDEX report_execution_decision ON report_execution USING btree (workspace_id, decision_id);
CREATE INDEX report_execution_document ON report_execution USING btree (document_id);
CREATE INDEX report_execution_staging ON report_execution USING btree (staging_id);
CREATE POLICY own_workspace ON report_execution AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE report_policy (
  workspace_id uuid NOT NULL,
  revision integer NOT NULL,
  version integer NOT NULL,
  rules text NOT NULL,
  compatibility_version integer NOT NULL,
  compatibility text,
  changed_by character varying(128) NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT report_policy_pkey PRIMARY KEY (workspace_id, revision),
  CONSTRAINT report_policy_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE report_policy ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON report_policy AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE resumable_upload (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  link_document_id uuid,
  size bigint NOT NULL,
  is_deferred boolean NOT NULL,
  metadata text,
  key_hash character varying(64),
  received bigint DEFAULT 0 NOT NULL,
  blocks integer DEFAULT 0 NOT NULL,
  tail text,
  hash_state text,
  content_type text,
  writer integer DEFAULT 0 NOT NULL,
  staging_until timestamp with time zone,
  document_id uuid,
  created_at timestamp with time zone DEFAULT now() NOT NULL,
  expires_at timestamp with time zone NOT NULL,
  CONSTRAINT resumable_upload_fits CHECK (received <= size),
  CONSTRAINT resumable_upload_pkey PRIMARY KEY (id),
  CONSTRAINT resumable_upload_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE resumable_upload ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX resumable_upload_expiry ON resumable_upload USING btree (expires_at);
CREATE INDEX resumable_upload_of_workspace ON resumable_upload USING btree (workspace_id, document_id);
CREATE POLICY own_workspace ON resumable_upload AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE retention_policy (
  workspace_id uuid NOT NULL,
  days integer,
  blocked_days integer,
  CONSTRAINT retention_policy_blocked_days_check CHECK (blocked_days >= 1 AND blocked_days <= 36500),
  CONSTRAINT retention_policy_days_check CHECK (days >= 1 AND days <= 36500),
  CONSTRAINT retention_policy_pkey PRIMARY KEY (workspace_id),
  CONSTRAINT retention_policy_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE retention_policy ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON retention_policy AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE schema_script (
  name character varying(128) NOT NULL,
  type character varying(16) NOT NULL,
  checksum character varying(64) NOT NULL,
  grantees character varying(1000) NOT NULL,
  applied_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT schema_script_pkey PRIMARY KEY (name)
);

CREATE TABLE signature_set (
  id integer GENERATED AS IDENTITY NOT NULL,
  name character varying(200) NOT NULL,
  number numeric(20,0),
  built_at timestamp(3) with time zone,
  is_advance boolean NOT NULL,
  noticed_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  reported_at timestamp(3) with time zone,
  rescan_days integer DEFAULT 0 NOT NULL,
  rescan_interval_seconds integer DEFAULT 86400 NOT NULL,
  CONSTRAINT signature_set_name_key UNIQUE (name),
  CONSTRAINT signature_set_pkey PRIMARY KEY (id)
);

CREATE TABLE stored_total (
  workspace_id uuid NOT NULL,
  part integer NOT NULL,
  bytes bigint NOT NULL,
  CONSTRAINT stored_total_pkey PRIMARY KEY (workspace_id, part),
  CONSTRAINT stored_total_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE stored_total ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON stored_total AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE subscription (
  fact character varying(100) NOT NULL,
  kind character varying(40) NOT NULL,
  CONSTRAINT subscription_kind_fkey FOREIGN KEY (kind) REFERENCES job_kind(kind),
  CONSTRAINT subscription_pkey PRIMARY KEY (fact, kind)
);

CREATE TABLE text_index (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  reading_id uuid NOT NULL,
  part integer NOT NULL,
  keys tsvector NOT NULL,
  CONSTRAINT text_index_pkey PRIMARY KEY (reading_id, part, workspace_id),
  CONSTRAINT text_index_reading_id_part_workspace_id_fkey FOREIGN KEY (reading_id, part, workspace_id) REFERENCES text_page(reading_id, part, workspace_id) ON DELETE CASCADE
);
ALTER TABLE text_index ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX text_index_keys ON text_index USING gin (keys) WITH (gin_pending_list_limit='512');
CREATE POLICY own_workspace ON text_index AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY searched_for ON text_index AS RESTRICTIVE FOR SELECT TO public
  USING (keys @@ ( SELECT (COALESCE(NULLIF(current_setting('mailroom.text_index'::text, true), ''::text), '!_'::text))::tsquery AS "coalesce"));

CREATE TABLE text_page (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  blob_id uuid NOT NULL,
  number integer NOT NULL,
  source character varying(16) NOT NULL,
  text text NOT NULL,
  reading_id uuid NOT NULL,
  part integer NOT NULL,
  words text COLLATE "C" DEFAULT ''::text NOT NULL,
  CONSTRAINT text_page_number_check CHECK (number > 0),
  CONSTRAINT text_page_pkey PRIMARY KEY (reading_id, part, workspace_id),
  CONSTRAINT text_page_source_check CHECK (source::text = ANY (ARRAY['embedded'::character varying, 'ocr'::character varying]::text[])),
  CONSTRAINT text_page_workspace_id_document_id_blob_id_fkey FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES blob(workspace_id, document_id, id)
);
ALTER TABLE text_page ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX text_page_of_document ON text_page USING btree (document_id, workspace_id, blob_id);
CREATE POLICY own_workspace ON text_page AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE upload (
  id uuid NOT NULL,
  workspace_id uuid NOT NULL,
  lease_until timestamp with time zone NOT NULL,
  job_id uuid,
  lease_token uuid,
  CONSTRAINT upload_pkey PRIMARY KEY (id),
  CONSTRAINT upload_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE upload ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX upload_expiry ON upload USING btree (lease_until);
CREATE INDEX upload_of_workspace ON upload USING btree (workspace_id);
CREATE POLICY own_workspace ON upload AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE upload_policy (
  workspace_id uuid NOT NULL,
  revision integer NOT NULL,
  allowed_types text,
  allow_active_content boolean NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT upload_policy_pkey PRIMARY KEY (workspace_id, revision),
  CONSTRAINT upload_policy_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE upload_policy ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON upload_policy AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE upload_rate (
  workspace_id uuid NOT NULL,
  paid_until timestamp with time zone NOT NULL,
  CONSTRAINT upload_rate_pkey PRIMARY KEY (workspace_id),
  CONSTRAINT upload_rate_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE upload_rate ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON upload_rate AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE workspace (
  id uuid NOT NULL,
  name character varying(255) NOT NULL,
  created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  external_id character varying(255),
  suspended boolean DEFAULT false NOT NULL,
  deleted_at timestamp(3) with time zone,
  CONSTRAINT workspace_pkey PRIMARY KEY (id)
);
ALTER TABLE workspace ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE INDEX workspace_newest ON workspace USING btree (created_at, id);
CREATE POLICY own_workspace ON workspace AS PERMISSIVE FOR ALL TO public
  USING ((id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));
CREATE POLICY platform_scope ON workspace AS PERMISSIVE FOR SELECT TO public
  USING ( SELECT (current_setting('mailroom.background'::text, true) = 'platform'::text));
CREATE TRIGGER guard_held_workspace BEFORE UPDATE OF deleted_at ON workspace FOR EACH ROW WHEN (new.deleted_at IS NOT NULL) EXECUTE FUNCTION guard_held_workspace();
CREATE UNIQUE INDEX workspace_external_id ON workspace USING btree (external_id) WHERE external_id IS NOT NULL;

CREATE TABLE workspace_limit (
  workspace_id uuid NOT NULL,
  running_jobs integer,
  uploads_per_minute integer,
  stored_bytes bigint,
  backlog integer,
  CONSTRAINT workspace_limit_backlog_check CHECK (backlog > 0),
  CONSTRAINT workspace_limit_pkey PRIMARY KEY (workspace_id),
  CONSTRAINT workspace_limit_running_jobs_check CHECK (running_jobs > 0),
  CONSTRAINT workspace_limit_stored_bytes_check CHECK (stored_bytes > 0),
  CONSTRAINT workspace_limit_uploads_per_minute_check CHECK (uploads_per_minute > 0),
  CONSTRAINT workspace_limit_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES workspace(id)
);
ALTER TABLE workspace_limit ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON workspace_limit AS PERMISSIVE FOR ALL TO public
  USING ((workspace_id = ( SELECT (NULLIF(current_setting('mailroom.workspace_id'::text, true), ''::text))::uuid AS "nullif")) OR ( SELECT ((current_setting('mailroom.background'::text, true) = 'on'::text) AND pg_has_role(SESSION_USER, 'mailroom_background'::name, 'USAGE'::text))));

CREATE TABLE workspace_tombstone (
  id uuid NOT NULL,
  created_at timestamp(3) with time zone NOT NULL,
  deleted_at timestamp(3) with time zone NOT NULL,
  purged_at timestamp(3) with time zone DEFAULT now() NOT NULL,
  CONSTRAINT workspace_tombstone_pkey PRIMARY KEY (id)
);

CREATE VIEW announced_version (
  id uuid,
  workspace_id uuid,
  document_id uuid,
  number integer,
  origin character varying(16),
  job_id uuid,
  size bigint,
  sha256 character varying(64),
  content_type character varying(128),
  gate text,
  blob_id uuid,
  signature character varying(200),
  engine_name character varying(64),
  engine_version character varying(64),
  signature_version character varying(64),
  scanned_at timestamp(3) with time zone,
  security_status character varying,
  reason character varying
);

CREATE VIEW anomaly (
  code text,
  graced boolean,
  workspace_id uuid,
  subject_id uuid,
  kind character varying,
  since timestamp with time zone
);

CREATE VIEW automation_run_summary (
  id uuid,
  workspace_id uuid,
  automation_id uuid,
  automation_revision integer,
  by_platform boolean,
  automation_name character varying,
  steps text,
  document_id uuid,
  version_id uuid,
  version_number integer,
  fact character varying(100),
  status character varying(16),
  job_id uuid,
  correlation_id uuid,
  created_at timestamp(3) with time zone
);
GRANT SELECT ON automation_run_summary TO mailroom_api;

CREATE VIEW automation_summary (
  id uuid,
  workspace_id uuid,
  name character varying(255),
  fact character varying(100),
  conditions text,
  steps text,
  enabled boolean,
  include_rescans boolean,
  revision integer,
  created_at timestamp(3) with time zone,
  updated_at timestamp(3) with time zone,
  run_order integer
);
GRANT SELECT ON automation_summary TO mailroom_api;

CREATE VIEW awaited_input (
  document_id uuid,
  blob_id uuid,
  kind character varying(40),
  job_id uuid,
  job_kind character varying(40)
);

CREATE VIEW awaited_rescan (
  workspace_id uuid
);

CREATE VIEW barred_delivery (
  id uuid,
  job_id uuid,
  reason text
);

CREATE VIEW current_report_policy (
  workspace_id uuid,
  revision integer,
  version integer,
  rules text,
  compatibility_version integer,
  compatibility text,
  changed_by character varying(128),
  changed_at timestamp(3) with time zone
);
GRANT SELECT ON current_report_policy TO mailroom_api;

CREATE VIEW dated_document (
  id uuid,
  workspace_id uuid,
  parent_id uuid,
  external_id character varying(255),
  name character varying(255),
  classification character varying(16),
  fields text,
  revision integer,
  current_version integer,
  created_at timestamp(3) with time zone,
  updated_at timestamp(3) with time zone,
  own_expires_at timestamp(3) with time zone,
  hold character varying(16),
  expires_at timestamp with time zone
);

CREATE VIEW delivery_summary (
  id uuid,
  workspace_id uuid,
  destination_id uuid,
  document_id uuid,
  version_id uuid,
  job_id uuid,
  event_type character varying(100),
  body text,
  status character varying(16),
  reason character varying(64),
  settled_by character varying(16),
  response_status integer,
  created_at timestamp(3) with time zone,
  updated_at timestamp(3) with time zone,
  attempts integer,
  correlation_id uuid,
  destination_revision integer,
  is_output_closed boolean,
  next_attempt_at timestamp with time zone,
  check_refusal text,
  check_job_id uuid,
  cooldown_until timestamp with time zone,
  observation character varying(32),
  observed_at timestamp(3) with time zone,
  background_due_at timestamp with time zone,
  in_background boolean,
  background_checks_left integer,
  last_error_category character varying(64)
);
GRANT SELECT ON delivery_summary TO mailroom_api;

CREATE VIEW destination_summary (
  id uuid,
  workspace_id uuid,
  name character varying(200),
  type character varying(16),
  url character varying(2000),
  check_url character varying(2000),
  idempotent boolean,
  approved boolean,
  revision integer,
  created_at timestamp(3) with time zone,
  updated_at timestamp(3) with time zone,
  old_secret_expires_at timestamp with time zone
);
GRANT SELECT ON destination_summary TO mailroom_api;

CREATE VIEW document_summary (
  id uuid,
  workspace_id uuid,
  external_id character varying(255),
  name character varying(255),
  revision integer,
  classification character varying(16),
  fields text,
  parent_id uuid,
  created_at timestamp(3) with time zone,
  updated_at timestamp(3) with time zone,
  tags text,
  latest_clean_version integer,
  served_version integer,
  version_id uuid,
  number integer,
  origin character varying(16),
  job_id uuid,
  security_status character varying,
  reason character varying,
  recorded_status character varying(16),
  signature character varying(200),
  engine_name character varying(64),
  engine_version character varying(64),
  signature_version character varying(64),
  scanned_at timestamp(3) with time zone,
  size bigint,
  sha256 character varying(64),
  content_type character varying(128),
  expires_at timestamp with time zone,
  own_expires_at timestamp(3) with time zone,
  legal_hold boolean
);
GRANT SELECT ON document_summary TO mailroom_api;

CREATE VIEW due_automation (
  version_id uuid,
  id uuid,
  fact character varying(100),
  revision integer,
  conditions text,
  steps text,
  reads_text boolean,
  created_at timestamp(3) with time zone,
  is_platform boolean
);

CREATE VIEW due_job (
  id uuid,
  workspace_id uuid,
  kind character varying(40),
  event_id uuid,
  event_type character varying(100),
  due_at timestamp with time zone
);

CREATE VIEW due_output (
  document_id uuid,
  blob_id uuid,
  kind character varying(40),
  job_id uuid,
  job_kind character varying(40)
);

CREATE VIEW expired_document (
  workspace_id uuid,
  id uuid,
  expired_at timestamp with time zone,
  by_policy boolean
);

CREATE VIEW full_of_rescans (
  workspace_id uuid
);

CREATE VIEW gated_text_page (
  workspace_id uuid,
  document_id uuid,
  version_id uuid,
  reading_id uuid,
  page_count integer,
  part_count integer,
  part integer,
  number integer,
  source character varying(16),
  text text
);

CREATE VIEW gated_version (
  id uuid,
  workspace_id uuid,
  document_id uuid,
  number integer,
  origin character varying(16),
  file_name character varying(255),
  job_id uuid,
  security_status character varying,
  reason character varying,
  signature character varying(200),
  engine_name character varying(64),
  engine_version character varying(64),
  signature_version character varying(64),
  created_at timestamp(3) with time zone,
  scanned_at timestamp(3) with time zone,
  size bigint,
  sha256 character varying(64),
  content_type character varying(128),
  gate text,
  gate_reason character varying,
  blob_id uuid,
  etag character varying
);
GRANT SELECT ON gated_version TO mailroom_api;

CREATE VIEW grant_event_summary (
  id uuid,
  workspace_id uuid,
  grant_id uuid,
  number integer,
  event character varying(32),
  reason character varying(64),
  actor character varying(128),
  state_version integer,
  occurred_at timestamp(3) with time zone
);
GRANT SELECT ON grant_event_summary TO mailroom_api;

CREATE VIEW job_summary (
  id uuid,
  workspace_id uuid,
  kind character varying(40),
  document_id uuid,
  version_id uuid,
  correlation_id uuid,
  status character varying(16),
  attempts integer,
  max_attempts integer,
  last_error_category character varying(64),
  retry_of uuid,
  created_at timestamp(3) with time zone,
  started_at timestamp(3) with time zone,
  finished_at timestamp(3) with time zone,
  resolved_at timestamp(3) with time zone,
  due_at timestamp with time zone,
  defer_reason character varying(64)
);
GRANT SELECT ON job_summary TO mailroom_api;

CREATE VIEW job_trace (
  id uuid,
  workspace_id uuid,
  kind character varying(40),
  document_id uuid,
  version_id uuid,
  correlation_id uuid,
  status character varying(16),
  attempts integer,
  max_attempts integer,
  last_error_category character varying(64),
  retry_of uuid,
  created_at timestamp(3) with time zone,
  started_at timestamp(3) with time zone,
  finished_at timestamp(3) with time zone,
  resolved_at timestamp(3) with time zone,
  due_at timestamp with time zone,
  defer_reason character varying(64),
  lease_until timestamp with time zone,
  retried_as uuid,
  wake_up_status character varying(16),
  wake_up_due_at timestamp with time zone,
  send_failures integer,
  version_number integer,
  version_job_id uuid,
  security_status character varying,
  reason character varying,
  current_version integer,
  deleted_at timestamp with time zone,
  read_at timestamp with time zone,
  grant_status character varying(16),
  grant_expires_at timestamp(3) with time zone,
  resolution character varying(16),
  check_job_id uuid,
  remainder text,
  event_type character varying(100),
  cause_id bigint,
  parent_id uuid,
  cause_job_id uuid,
  unavailable_reason character varying(64),
  awaited_kind character varying,
  delivery_status character varying(16),
  settled_by character varying(16),
  response_status integer
);

CREATE VIEW kind_input (
  kind character varying(40),
  input_kind character varying(40),
  started_by text
);

CREATE VIEW late_writer (
  workspace_id uuid,
  document_id uuid,
  writes_until timestamp with time zone
);

CREATE VIEW live_document (
  id uuid,
  workspace_id uuid,
  parent_id uuid,
  external_id character varying(255),
  name character varying(255),
  classification character varying(16),
  fields text,
  revision integer,
  current_version integer,
  created_at timestamp(3) with time zone,
  updated_at timestamp(3) with time zone,
  own_expires_at timestamp(3) with time zone,
  hold character varying(16),
  expires_at timestamp with time zone
);

CREATE VIEW malicious_version (
  workspace_id uuid,
  version_id uuid
);
GRANT SELECT ON malicious_version TO mailroom_api;

CREATE VIEW newest_signatures (
  name character varying(200),
  generation integer,
  noticed_at timestamp(3) with time zone,
  rescan_days integer,
  cleared_since timestamp with time zone,
  rescanned_before timestamp with time zone
);

CREATE VIEW open_rescan (
  id uuid,
  workspace_id uuid,
  document_id uuid,
  version_id uuid,
  kind character varying(40),
  created_at timestamp(3) with time zone
);

CREATE VIEW open_resumable_upload (
  workspace_id uuid,
  id uuid,
  size bigint
);

CREATE VIEW open_workspace_purge (
  workspace_id uuid,
  id uuid
);

CREATE VIEW output_in_hand (
  version_id uuid,
  kind character varying(40)
);

CREATE VIEW output_job (
  document_id uuid,
  blob_id uuid,
  kind character varying(40),
  output character varying(16),
  event_type character varying(100),
  status character varying(16),
  last_error_category character varying(64),
  effect_started_at timestamp(3) with time zone,
  resolved_at timestamp(3) with time zone,
  created_at timestamp(3) with time zone,
  id uuid,
  attempts integer
);

CREATE VIEW passed_on_dates (
  id uuid,
  expires_at timestamp with time zone,
  uploaded_at timestamp with time zone,
  blocked_at timestamp with time zone
);

CREATE VIEW place_of_children (
  version_id uuid,
  source_blob_id uuid,
  root_blob_id uuid,
  depth integer
);

CREATE VIEW prunable_job (
  id uuid,
  kind character varying(40),
  finished_at timestamp(3) with time zone,
  settled_at timestamp(3) with time zone
);

CREATE VIEW purgeable_blob (
  workspace_id uuid,
  document_id uuid,
  container text,
  blob_id uuid,
  required boolean
);

CREATE VIEW report_decision_summary (
  id uuid,
  workspace_id uuid,
  job_id uuid,
  stage character varying(16),
  outcome character varying(16),
  reason_code character varying(64),
  actor character varying(128),
  resource_id uuid,
  resource_revision integer,
  destination_id uuid,
  destination_revision integer,
  intent_digest character varying(71),
  intent_version character varying(32),
  policy_version integer,
  policy_fingerprint character varying(71),
  compatibility_version integer,
  correlation_id uuid,
  created_at timestamp(3) with time zone
);
GRANT SELECT ON report_decision_summary TO mailroom_api;

CREATE VIEW report_summary (
  id uuid,
  workspace_id uuid,
  document_id uuid,
  requested_by character varying(128),
  resource_revision integer,
  report_type character varying(32),
  format character varying(16),
  destination_id uuid,
  purpose_code character varying(100),
  decision_id uuid,
  correlation_id uuid,
  created_at timestamp(3) with time zone,
  status text,
  grant_id uuid,
  grant_status text,
  grant_reason character varying(64),
  state_version integer,
  expires_at timestamp(3) with time zone,
  execution_id uuid,
  reevaluation_id uuid,
  staging_id uuid,
  artifact_id uuid,
  size integer,
  sha256 character varying(64),
  content_type character varying(128),
  check_job_id uuid,
  resolution character varying(16),
  deleted_at timestamp with time zone,
  etag character varying,
  gate_reason character varying,
  document_fate text,
  content_as_of timestamp with time zone
);
GRANT SELECT ON report_summary TO mailroom_api;

CREATE VIEW runnable_kind (
  kind character varying(40),
  state character varying(16)
);

CREATE VIEW searchable_text (
  document_id uuid,
  reading_id uuid,
  part_count integer
);

CREATE VIEW standing_fact (
  workspace_id uuid,
  document_id uuid,
  blob_id uuid,
  number integer,
  fact character varying(100)
);

CREATE VIEW stored_blob (
  workspace_id uuid,
  document_id uuid,
  container text,
  blob_id uuid,
  sha256 character varying,
  etag character varying,
  required boolean
);

CREATE VIEW stored_output (
  blob_id uuid,
  kind character varying(40),
  body text,
  file_id uuid
);

CREATE VIEW tagged_document (
  workspace_id uuid,
  tag character varying(100) COLLATE "C",
  document_id uuid
);
GRANT SELECT ON tagged_document TO mailroom_api;

CREATE VIEW timeline_entry (
  workspace_id uuid,
  document_id uuid,
  version_id uuid,
  job_id uuid,
  kind character varying(40),
  place bigint,
  step integer,
  type text,
  occurred_at timestamp(3) with time zone,
  attempt integer,
  code character varying,
  reason character varying,
  actor character varying,
  action character varying
);

CREATE VIEW unsent_outbox (
  kind character varying(40),
  workspace_id uuid,
  job_id uuid,
  purpose character varying,
  failures integer,
  claim_until timestamp with time zone,
  since timestamp with time zone
);

CREATE VIEW unsettled_job (
  id uuid,
  workspace_id uuid,
  document_id uuid,
  kind character varying(40)
);

CREATE VIEW workspace_summary (
  id uuid,
  name character varying,
  external_id character varying,
  state text,
  created_at timestamp(3) with time zone,
  deleted_at timestamp(3) with time zone,
  purged_at timestamp with time zone
);

CREATE VIEW workspace_usage (
  workspace_id uuid,
  running_jobs integer,
  uploads_per_minute integer,
  stored_bytes bigint,
  backlog integer,
  used_bytes bigint,
  used_backlog bigint
);

CREATE FUNCTION abandon_delivery(p_job job)
  RETURNS void;

CREATE FUNCTION abandon_delivery_check(p_job job)
  RETURNS void;

CREATE FUNCTION abandon_job(p_job job, p_status text)
  RETURNS void;

CREATE FUNCTION abandon_report(p_job job)
  RETURNS void;

CREATE FUNCTION abandon_scan(p_job job)
  RETURNS void;

CREATE FUNCTION accept_linked_upload(p_workspace_id uuid, p_document_id uuid, p_name text, p_words json, p_external_id text, p_blob_id uuid, p_size bigint, p_sha256 text, p_content_type text, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION accept_linked_upload TO mailroom_api;

CREATE FUNCTION accept_output_request(p_workspace_id uuid, p_document_id uuid, p_kind text, p_correlation_id uuid, p_backlog integer, OUT outcome text, OUT job_id uuid)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION accept_output_request TO mailroom_api;

CREATE FUNCTION accept_receipt(p_workspace_id uuid, p_destination_id uuid, p_delivery_id uuid, p_message_id text, p_reported text, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION accept_receipt TO mailroom_api;

CREATE FUNCTION accept_report(p_workspace_id uuid, p_job_id uuid, p_resource_id uuid, p_decision_id uuid, p_decision json, p_report_type text, p_format text, p_purpose_code text, p_grant_id uuid, p_signed text, p_expires_at timestamp with time zone, OUT accepted boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION accept_report TO mailroom_api;

CREATE FUNCTION accept_resumable_upload(p_workspace_id uuid, p_id uuid, p_document_id uuid, p_name text, p_words json, p_external_id text, p_tags json, p_fields text, p_sha256 text, p_content_type text, p_correlation_id uuid)
  RETURNS TABLE(outcome text, document_id uuid, job_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION accept_resumable_upload TO mailroom_api;

CREATE FUNCTION accept_upload(p_workspace_id uuid, p_document_id uuid, p_name text, p_words json, p_external_id text, p_tags json, p_fields text, p_blob_id uuid, p_size bigint, p_sha256 text, p_content_type text, p_key_hash text, p_correlation_id uuid, OUT outcome text, OUT document_id uuid, OUT job_id uuid)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION accept_upload TO mailroom_api;

CREATE FUNCTION add_pending_version(p_document document, p_origin text, p_blob_id uuid, p_file_name text, p_correlation_id uuid, p_retry_of uuid, p_cause_id bigint DEFAULT NULL::bigint, p_low_priority boolean DEFAULT false, p_is_live boolean DEFAULT true)
  RETURNS uuid;

CREATE FUNCTION add_rescan_version(p_version document_version, p_correlation_id uuid)
  RETURNS uuid;

CREATE FUNCTION admit_delivery_check(p_workspace_id uuid, p_delivery_id uuid, p_correlation_id uuid, p_in_background boolean, OUT outcome text, OUT wait_seconds integer)
  RETURNS record;

CREATE FUNCTION advance_all_trails(p_limit integer, OUT numbered integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION advance_all_trails TO mailroom_dispatcher;

CREATE FUNCTION advance_trail(p_workspace_id uuid, p_limit integer, OUT numbered integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION advance_trail TO mailroom_api;

CREATE FUNCTION allow_uploads(p_workspace_id uuid, p_unused integer, p_uploads_per_minute integer, p_stored_bytes bigint, p_backlog integer)
  RETURNS TABLE(outcome text, uploads integer, free_bytes bigint, wait_seconds integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION allow_uploads TO mailroom_api;

CREATE FUNCTION announce_in_turn(p_kind text, p_low_priority boolean, p_room integer, p_behind boolean, OUT announced integer)
  RETURNS integer;

CREATE FUNCTION announce_resumable_block(p_workspace_id uuid, p_id uuid, p_writer integer, p_seconds integer)
  RETURNS TABLE(held boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION announce_resumable_block TO mailroom_api;

CREATE FUNCTION announce_verdict(p_job job, p_fact text, p_fact_id bigint)
  RETURNS void;

CREATE FUNCTION append_event(p_workspace_id uuid, p_action text, p_document_id uuid DEFAULT NULL::uuid, p_subject_id uuid DEFAULT NULL::uuid, p_code text DEFAULT NULL::text, p_reason text DEFAULT NULL::text, p_version_id uuid DEFAULT NULL::uuid, p_job_id uuid DEFAULT NULL::uuid, p_kind text DEFAULT NULL::text, p_cause_id bigint DEFAULT NULL::bigint, p_attempt integer DEFAULT NULL::integer, p_started_at timestamp with time zone DEFAULT NULL::timestamp with time zone, p_backlog_change integer DEFAULT 0, OUT event_id bigint)
  RETURNS bigint;

CREATE FUNCTION append_job_event(p_job job, p_action text, p_subject_id uuid DEFAULT NULL::uuid, p_code text DEFAULT NULL::text, p_reason text DEFAULT NULL::text, p_attempt integer DEFAULT NULL::integer, p_started_at timestamp with time zone DEFAULT NULL::timestamp with time zone, p_backlog_change integer DEFAULT 0)
  RETURNS bigint;

CREATE FUNCTION authenticate_keys(p_key_hashes json)
  RETURNS TABLE(key_hash text, id uuid, workspace_id uuid, role character varying, revoked boolean, workspace_state text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION authenticate_keys TO mailroom_api;

CREATE FUNCTION automation_subject(p_job job, OUT subject text, OUT revision integer, OUT digest text)
  RETURNS record;

CREATE FUNCTION backfill_documents(p_kind text, p_workspace_id uuid, p_revision integer, p_is_live boolean, p_dry_run boolean, p_correlation_id uuid, p_after uuid, p_limit integer, p_all boolean, OUT last_id uuid, OUT started integer, OUT busy integer, OUT failed integer)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan SET jit=off;

CREATE FUNCTION begin_automation(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(fact text, occurred_at timestamp with time zone, remainder text, subject text, revision integer, digest text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_automation TO mailroom_automator;

CREATE FUNCTION begin_delivery(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_revision integer, OUT begun boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_delivery TO mailroom_deliverer;

CREATE FUNCTION begin_effect(p_workspace_id uuid, p_job_id uuid, p_token uuid, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_effect TO mailroom_worker;

CREATE FUNCTION begin_keyed_request(p_workspace_id uuid, p_key_hash text)
  RETURNS TABLE(sealed_result text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_keyed_request TO mailroom_api;

CREATE FUNCTION begin_publication(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_size integer, p_sha256 text, p_content_type text)
  RETURNS TABLE(outcome text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_publication TO mailroom_reporter;

CREATE FUNCTION begin_purge(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(container text, blob_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_purge TO mailroom_purger;

CREATE FUNCTION begin_rescan(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_engine_name text, p_engine_version text, p_signature_version text)
  RETURNS TABLE(blob_id uuid, size bigint, sha256 character varying, file_name character varying, is_behind boolean, is_last_attempt boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_rescan TO mailroom_scanner;

CREATE FUNCTION begin_resumable_write(p_workspace_id uuid, p_id uuid, p_received bigint, p_is_deferred boolean)
  RETURNS TABLE(writer integer, blocks integer, tail text, hash_state text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_resumable_write TO mailroom_api;

CREATE FUNCTION begin_scan(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(blob_id uuid, size bigint, sha256 character varying, origin character varying, age_ms bigint, file_name character varying, allow_active_content boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION begin_scan TO mailroom_scanner;

CREATE FUNCTION begin_sweep(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_limit integer)
  RETURNS TABLE(container character varying, blob_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_sweep TO mailroom_purger;

CREATE FUNCTION begin_workspace_purge(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_limit integer)
  RETURNS TABLE(document_id uuid, container text, name text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION begin_workspace_purge TO mailroom_purger;

CREATE FUNCTION block_rescanned(p_job job, p_blob_id uuid, p_status text, p_reason text, p_signature text, p_engine_name text, p_engine_version text, p_signature_version text)
  RETURNS void;

CREATE FUNCTION bury_document(p_workspace_id uuid, p_document_id uuid, p_correlation_id uuid, p_reason text, p_cause_id bigint, OUT purge_id uuid, OUT deleted_id bigint)
  RETURNS record;

CREATE FUNCTION bury_family(p_workspace_id uuid, p_document_id uuid, p_correlation_id uuid, p_reason text, OUT purge_id uuid)
  RETURNS uuid;

CREATE FUNCTION bury_if_expired(p_workspace_id uuid, p_document_id uuid, OUT expired boolean)
  RETURNS boolean;

CREATE FUNCTION bury_workspace(p_workspace_id uuid)
  RETURNS void;

CREATE FUNCTION cancel_job(p_workspace_id uuid, p_job_id uuid, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION cancel_job TO mailroom_api;

CREATE FUNCTION cancel_open_job(p_workspace_id uuid, p_job_id uuid)
  RETURNS void;

CREATE FUNCTION change_retention_policy(p_workspace_id uuid, p_sets_days boolean, p_days integer, p_sets_blocked_days boolean, p_blocked_days integer, OUT done boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION change_retention_policy TO mailroom_api;

CREATE FUNCTION change_upload_policy(p_workspace_id uuid, p_sets_types boolean, p_allowed_types text, p_allow_active_content boolean)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION change_upload_policy TO mailroom_api;

CREATE FUNCTION check_link(p_workspace_id uuid, p_document_id uuid, p_key_id uuid, OUT state text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION check_link TO mailroom_api;

CREATE FUNCTION claim_job(p_kind text, p_workspace_id uuid, p_job_id uuid, p_event_id uuid, p_event_type text, p_lease_seconds integer, p_alone boolean, p_has_room boolean, OUT outcome text, OUT lease_token uuid, OUT attempt integer, OUT correlation_id uuid, OUT wait_seconds integer, OUT lane uuid, OUT low_priority boolean)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION claim_job TO mailroom_worker;

CREATE FUNCTION claim_locked_job(p_job job, p_kind job_kind, p_lease_seconds integer, p_alone boolean, p_has_room boolean, OUT outcome text, OUT lease_token uuid, OUT attempt integer, OUT wait_seconds integer)
  RETURNS record;

CREATE FUNCTION claim_outbox(p_token uuid, p_limit integer, p_claim_seconds integer)
  RETURNS TABLE(event_id uuid, event_type character varying, workspace_id uuid, job_id uuid, kind character varying, purpose character varying, queue character varying, correlation_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION claim_outbox TO mailroom_dispatcher;

CREATE FUNCTION claim_report(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_decision_id uuid)
  RETURNS TABLE(outcome text, execution_id uuid, staging_id uuid, artifact_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION claim_report TO mailroom_reporter;

CREATE FUNCTION claim_rest_of_lane(p_claimed job, p_count integer, p_lease_seconds integer)
  RETURNS SETOF job SET enable_seqscan=off SET enable_incremental_sort=off;

CREATE FUNCTION claimed_report_grant(p_job_id uuid)
  RETURNS uuid;

CREATE FUNCTION classify_blobs(p_container text, p_blobs json)
  RETURNS TABLE(name text, state text, document_id uuid, age_seconds bigint)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION classify_blobs TO mailroom_reconciler;

CREATE FUNCTION close_wake_up(p_job job)
  RETURNS void;

CREATE FUNCTION commit_automation(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_revision integer, p_digest text, p_name text, p_words json, p_classification text, p_tags json, p_fields text, p_runs json, p_requests json, p_deliveries json, p_unfinished text, p_postponed text, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION commit_automation TO mailroom_automator;

CREATE FUNCTION commit_lazily()
  RETURNS void;

CREATE FUNCTION complete_job(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_body text, p_skip_reason text, p_skip_detail text, p_handler_revision integer, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION complete_job TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION complete_job TO mailroom_extractor;
GRANT EXECUTE ON FUNCTION complete_job TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION complete_job TO mailroom_text_worker;

CREATE FUNCTION complete_report(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_etag text, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION complete_report TO mailroom_reporter;

CREATE FUNCTION complete_with_documents(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_children json, p_stored_bytes bigint, p_backlog integer, p_handler_revision integer, OUT held boolean, OUT refusal text, OUT detail text)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION complete_with_documents TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION complete_with_documents TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION complete_with_documents TO mailroom_text_worker;

CREATE FUNCTION complete_with_file(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_blob_id uuid, p_size bigint, p_sha256 text, p_content_type text, p_etag text, p_handler_revision integer, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION complete_with_file TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION complete_with_file TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION complete_with_file TO mailroom_text_worker;

CREATE FUNCTION complete_with_text(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_reading_id uuid, p_parts json, p_part_count integer, p_page_count integer, p_handler_revision integer, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION complete_with_text TO mailroom_extractor;

CREATE FUNCTION confirm_orphan(p_container text, p_workspace_id uuid, p_blob_id uuid, OUT confirmed boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION confirm_orphan TO mailroom_orphan_deleter;

CREATE FUNCTION count_due_jobs(p_kind text, p_limit integer)
  RETURNS integer SET enable_sort=off SET plan_cache_mode=force_generic_plan;

CREATE FUNCTION count_leases(p_workspace_id uuid, p_kind text)
  RETURNS integer;

CREATE FUNCTION count_open_jobs(p_workspace_id uuid)
  RETURNS TABLE(kind character varying, status character varying, jobs integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION count_open_jobs TO mailroom_api;

CREATE FUNCTION count_stored_bytes()
  RETURNS trigger;

CREATE FUNCTION count_workspace_remains(p_workspace_id uuid, OUT documents bigint, OUT blobs bigint, OUT jobs bigint, OUT stalled boolean)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION count_workspace_remains TO mailroom_api;

CREATE FUNCTION create_destination(p_workspace_id uuid, p_id uuid, p_name text, p_type text, p_url text, p_check_url text, p_idempotent boolean, p_approved boolean, p_sealed_secret text)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION create_destination TO mailroom_api;

CREATE FUNCTION create_key(p_workspace_id uuid, p_role text, p_key_hash text)
  RETURNS TABLE(id uuid, created_at timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION create_key TO mailroom_api;

CREATE FUNCTION create_resumable_upload(p_workspace_id uuid, p_id uuid, p_link_document_id uuid, p_size bigint, p_is_deferred boolean, p_metadata text, p_key_hash text, p_keep_seconds integer, p_most_open integer, p_stored_bytes bigint)
  RETURNS TABLE(outcome text, earlier_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION create_resumable_upload TO mailroom_api;

CREATE FUNCTION create_workspace(p_name text, p_external_id text, OUT id uuid, OUT created boolean)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION create_workspace TO mailroom_api;

CREATE FUNCTION current_actor(OUT actor text, OUT detail text)
  RETURNS record;

CREATE FUNCTION declare_revision(p_kind text, p_handler_revision integer)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION declare_revision TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION declare_revision TO mailroom_extractor;
GRANT EXECUTE ON FUNCTION declare_revision TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION declare_revision TO mailroom_text_worker;

CREATE FUNCTION decline_report(p_workspace_id uuid, p_decision json)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION decline_report TO mailroom_api;

CREATE FUNCTION defer_job(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_seconds integer, p_reason text, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION defer_job TO mailroom_worker;

CREATE FUNCTION delete_automation(p_workspace_id uuid, p_automation_id uuid, OUT deleted boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION delete_automation TO mailroom_api;

CREATE FUNCTION delete_destination(p_workspace_id uuid, p_id uuid)
  RETURNS TABLE(outcome text, rule_name character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION delete_destination TO mailroom_api;

CREATE FUNCTION delete_document(p_workspace_id uuid, p_document_id uuid, p_correlation_id uuid)
  RETURNS TABLE(job_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION delete_document TO mailroom_api;

CREATE FUNCTION delete_workspace(p_workspace_id uuid, p_correlation_id uuid, OUT held_documents integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION delete_workspace TO mailroom_api;

CREATE FUNCTION describe_job_document(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(id uuid, external_id character varying, name character varying, content_type character varying, size bigint, tags text, fields text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION describe_job_document TO mailroom_document_reader;

CREATE FUNCTION describe_job_kind(p_kind text)
  RETURNS TABLE(state character varying, output character varying, handler_revision integer, on_request boolean, on_facts boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION describe_missing_output(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(reason character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION describe_missing_output TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION describe_missing_output TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION describe_missing_output TO mailroom_text_worker;

CREATE FUNCTION describe_schema(p_built_for integer DEFAULT 0)
  RETURNS TABLE(type character varying, name character varying, grantees character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION describe_schema TO mailroom_process;

CREATE FUNCTION describe_subject(p_version_id uuid, p_fact text, p_fact_id bigint, p_is_trial boolean, p_with_text boolean)
  RETURNS text;

CREATE FUNCTION describe_verdict(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(security_status character varying, reason character varying, signature character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION describe_verdict TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION describe_verdict TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION describe_verdict TO mailroom_text_worker;

CREATE FUNCTION discard_expired_uploads()
  RETURNS void;

CREATE FUNCTION discard_upload(p_blob_id uuid)
  RETURNS void;

CREATE FUNCTION doubling_delay(p_first_seconds integer, p_doublings integer, p_max_doublings integer)
  RETURNS interval;

CREATE FUNCTION draft_text(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_reading_id uuid, p_parts json, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION draft_text TO mailroom_extractor;

CREATE FUNCTION empty_workspace(p_workspace_id uuid, p_limit integer)
  RETURNS boolean;

CREATE FUNCTION end_expired_resumable_uploads()
  RETURNS void;

CREATE FUNCTION end_open_reports(OUT total integer)
  RETURNS integer;

CREATE FUNCTION end_removed_jobs(p_kind text, p_limit integer, OUT ended integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION enqueue_delivery(p_workspace_id uuid, p_delivery_id uuid, p_destination_id uuid, p_document_id uuid, p_version_id uuid, p_event_type text, p_body text, p_correlation_id uuid, p_cause_id bigint DEFAULT NULL::bigint)
  RETURNS void;

CREATE FUNCTION enqueue_job(p_workspace_id uuid, p_job_id uuid, p_kind text, p_event_type text, p_document_id uuid, p_version_id uuid, p_correlation_id uuid, p_retry_of uuid, p_not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, p_low_priority boolean DEFAULT false, p_lane uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid, p_is_live boolean DEFAULT true, p_remainder text DEFAULT NULL::text, p_must_finish boolean DEFAULT false, p_operator_only boolean DEFAULT false, p_pinned boolean DEFAULT false, p_cause_id bigint DEFAULT NULL::bigint, p_action text DEFAULT 'job.queued'::text)
  RETURNS void;

CREATE FUNCTION enqueue_workspace_purge(p_workspace_id uuid, p_correlation_id uuid)
  RETURNS void;

CREATE FUNCTION enter_all_workspaces()
  RETURNS void;

CREATE FUNCTION enter_open_work()
  RETURNS text;

CREATE FUNCTION enter_platform()
  RETURNS text;

CREATE FUNCTION enter_workspace(p_workspace_id uuid)
  RETURNS text;

CREATE FUNCTION erase_document(p_workspace_id uuid, p_document_id uuid)
  RETURNS void;

CREATE FUNCTION erase_reports(p_document_id uuid)
  RETURNS void;

CREATE FUNCTION erase_some_text(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_document_ids json, OUT more boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION erase_some_text TO mailroom_purger;

CREATE FUNCTION expire_document(p_workspace_id uuid, p_document_id uuid, OUT expired boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION expire_document TO mailroom_dispatcher;

CREATE FUNCTION fail_attempt(p_job job, p_category text, p_detail text)
  RETURNS job;

CREATE FUNCTION fail_job(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_category text, p_detail text, p_unanswered boolean, p_retry_in_ms integer, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION fail_job TO mailroom_worker;

CREATE FUNCTION family_jobs(p_document_id uuid, p_limit integer)
  RETURNS uuid[];

CREATE FUNCTION fill_window(p_kind job_kind)
  RETURNS void SET enable_sort=off SET enable_seqscan=off SET enable_incremental_sort=off SET plan_cache_mode=force_generic_plan;

CREATE FUNCTION finalize_outbox(p_token uuid, p_results json, p_grace_seconds integer)
  RETURNS TABLE(event_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION finalize_outbox TO mailroom_dispatcher;

CREATE FUNCTION find_anomalies(p_code text, p_grace_seconds integer, p_limit integer)
  RETURNS TABLE(total bigint, age_seconds bigint, workspace_id uuid, subject_id uuid, kind character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;
GRANT EXECUTE ON FUNCTION find_anomalies TO mailroom_reconciler;

CREATE FUNCTION find_earlier_request(p_workspace_id uuid, p_key_hash text)
  RETURNS TABLE(document_id uuid, sha256 character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION find_earlier_request TO mailroom_api;

CREATE FUNCTION find_expired_documents(p_limit integer)
  RETURNS TABLE(workspace_id uuid, document_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET jit=off;
GRANT EXECUTE ON FUNCTION find_expired_documents TO mailroom_dispatcher;

CREATE FUNCTION find_gone_documents(p_keys json)
  RETURNS TABLE(workspace_id uuid, id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION find_gone_documents TO mailroom_api;

CREATE FUNCTION find_inbound_destinations(p_ids json)
  RETURNS TABLE(id uuid, workspace_id uuid, sealed_secret character varying, old_sealed_secret character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION find_inbound_destinations TO mailroom_api;

CREATE FUNCTION find_jobs(p_workspace_id uuid, p_document_id uuid, p_kind text, p_status text, p_category text, p_unresolved boolean, p_since timestamp with time zone, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS SETOF job_summary
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;

CREATE FUNCTION find_late_part(p_workspace_id uuid, p_reading_id uuid, p_needle text, p_keys text)
  RETURNS integer;

CREATE FUNCTION find_platform_automations(p_id uuid, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS TABLE(id uuid, name character varying, fact character varying, conditions text, steps text, enabled boolean, include_rescans boolean, revision integer, created_at timestamp with time zone, updated_at timestamp with time zone, run_order integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION find_platform_automations TO mailroom_api;

CREATE FUNCTION find_platform_deliveries(p_id uuid, p_workspace_id uuid, p_document_id uuid, p_status text, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS TABLE(id uuid, workspace_id uuid, document_id uuid, job_id uuid, event_type character varying, body text, status character varying, reason character varying, response_status integer, created_at timestamp with time zone, updated_at timestamp with time zone, next_attempt_at timestamp with time zone, is_output_closed boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;
GRANT EXECUTE ON FUNCTION find_platform_deliveries TO mailroom_api;

CREATE FUNCTION find_platform_runs(p_automation_id uuid, p_workspace_id uuid, p_document_id uuid, p_status text, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS TABLE(id uuid, workspace_id uuid, automation_id uuid, automation_name character varying, automation_revision integer, document_id uuid, version_id uuid, fact character varying, status character varying, steps text, job_id uuid, correlation_id uuid, created_at timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;
GRANT EXECUTE ON FUNCTION find_platform_runs TO mailroom_api;

CREATE FUNCTION find_quarantined_reports(p_job_id uuid)
  RETURNS TABLE(job_id uuid, workspace_id uuid, document_id uuid, staging_id uuid, artifact_id uuid, sha256 character varying, resolution character varying, since timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION find_rescans(p_workspace_id uuid, p_since timestamp with time zone, p_before timestamp with time zone, p_engine text, p_signature text, p_after uuid, p_limit integer)
  RETURNS TABLE(workspace_id uuid, document_id uuid, current_version integer, number integer, marked boolean, scanning boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;

CREATE FUNCTION find_workspace(p_workspace_id uuid)
  RETURNS SETOF workspace_summary
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION find_workspace TO mailroom_api;

CREATE FUNCTION finish_delivery(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_response_status integer, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION finish_delivery TO mailroom_deliverer;

CREATE FUNCTION finish_job(p_job job, p_status text, p_settle text DEFAULT NULL::text)
  RETURNS void;

CREATE FUNCTION finish_purge(p_workspace_id uuid, p_job_id uuid, p_token uuid, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION finish_purge TO mailroom_purger;

CREATE FUNCTION finish_sweep(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_blobs json, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION finish_sweep TO mailroom_purger;

CREATE FUNCTION finish_workspace_purge(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_blobs json, p_row_limit integer, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION finish_workspace_purge TO mailroom_purger;

CREATE FUNCTION fits_cap(p_workspace_id uuid, p_kind text, p_low_priority boolean, p_cap integer)
  RETURNS boolean;

CREATE FUNCTION forget_discarded_blobs(p_blobs json)
  RETURNS void;

CREATE FUNCTION give_up_job(p_job job)
  RETURNS void;

CREATE FUNCTION guard_capability_grant()
  RETURNS trigger;

CREATE FUNCTION guard_document_version()
  RETURNS trigger;

CREATE FUNCTION guard_event()
  RETURNS trigger;

CREATE FUNCTION guard_held_version()
  RETURNS trigger;

CREATE FUNCTION guard_held_workspace()
  RETURNS trigger;

CREATE FUNCTION guard_new_hold()
  RETURNS trigger;

CREATE FUNCTION has_automations(p_source job, p_fact text)
  RETURNS boolean;

CREATE FUNCTION has_due_job(p_kind text)
  RETURNS boolean SET enable_sort=off SET plan_cache_mode=force_generic_plan;

CREATE FUNCTION hint_work(p_kind text)
  RETURNS void;

CREATE FUNCTION hold_for_input(p_job_id uuid)
  RETURNS void;

CREATE FUNCTION hold_pending_deliveries(OUT total integer)
  RETURNS integer;

CREATE FUNCTION insert_report_decision(p_workspace_id uuid, p_job_id uuid, p_stage text, p_decision json)
  RETURNS void;

CREATE FUNCTION is_at_cap(p_workspace_id uuid, p_kind text)
  RETURNS boolean;

CREATE FUNCTION is_kind_full(p_kind job_kind, p_workspace_id uuid)
  RETURNS boolean;

CREATE FUNCTION issue_grant(p_workspace_id uuid, p_grant_id uuid, p_job_id uuid, p_operation text, p_signed text, p_expires_at timestamp with time zone, p_actor text)
  RETURNS void;

CREATE FUNCTION judge_children(p_job job, p_documents integer, p_bytes bigint, p_stored_bytes bigint, p_backlog integer, OUT refusal text, OUT detail text, OUT free_documents integer, OUT free_bytes bigint)
  RETURNS record;

CREATE FUNCTION judge_upload(p_version_id uuid, p_status text, p_active_content boolean)
  RETURNS text;

CREATE FUNCTION key_prefix(p_workspace_id uuid)
  RETURNS text;

CREATE FUNCTION line_up_due_jobs(p_kind text, OUT behind boolean)
  RETURNS boolean;

CREATE FUNCTION line_up_job(p_workspace_id uuid, p_job_id uuid)
  RETURNS void;

CREATE FUNCTION line_up_next_in_turn(p_kind text, p_low_priority boolean, p_after_workspace_id uuid, p_after_lane uuid)
  RETURNS void;

CREATE FUNCTION list_job_kinds()
  RETURNS TABLE(kind character varying, state character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION list_job_kinds TO mailroom_dispatcher;
GRANT EXECUTE ON FUNCTION list_job_kinds TO mailroom_reconciler;
GRANT EXECUTE ON FUNCTION list_job_kinds TO mailroom_worker;

CREATE FUNCTION list_keys(p_workspace_id uuid, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS TABLE(id uuid, role character varying, created_at timestamp with time zone, revoked_at timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION list_keys TO mailroom_api;

CREATE FUNCTION list_names_and_texts(p_after uuid, p_limit integer)
  RETURNS TABLE(id uuid, name character varying, reading uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;

CREATE FUNCTION list_needed_blobs(p_after uuid, p_limit integer)
  RETURNS TABLE(workspace_id uuid, document_id uuid, container text, blob_id uuid, sha256 character varying, etag character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION list_output_kinds()
  RETURNS TABLE(kind character varying, output character varying, is_runnable boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION list_output_kinds TO mailroom_api;

CREATE FUNCTION list_protected_orphans()
  RETURNS TABLE(container character varying, name character varying, protected_at timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION list_stale_secrets(p_key_id text, p_limit integer)
  RETURNS TABLE(id uuid, sealed_secret character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION list_stored_blobs(p_container text, p_after_workspace_id uuid, p_after_blob_id uuid, p_limit integer)
  RETURNS TABLE(workspace_id uuid, blob_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION list_stored_blobs TO mailroom_reconciler;

CREATE FUNCTION list_workspaces(p_external_id text, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS SETOF workspace_summary
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;
GRANT EXECUTE ON FUNCTION list_workspaces TO mailroom_api;

CREATE FUNCTION lock_delivery(p_workspace_id uuid, p_delivery_id uuid)
  RETURNS delivery;

CREATE FUNCTION lock_document(p_document_id uuid)
  RETURNS document;

CREATE FUNCTION lock_family(p_document_id uuid, OUT family uuid[])
  RETURNS uuid[];

CREATE FUNCTION lock_for_hold(p_workspace_id uuid, p_document_id uuid, OUT tree uuid[])
  RETURNS uuid[];

CREATE FUNCTION lock_job(p_workspace_id uuid, p_job_id uuid)
  RETURNS job;

CREATE FUNCTION lock_leased_job(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS job;

CREATE FUNCTION lock_next_in_turn(p_kind text, p_low_priority boolean, p_after_workspace_id uuid, p_after_lane uuid, p_skipped uuid[])
  RETURNS job SET enable_sort=off SET enable_seqscan=off SET enable_incremental_sort=off SET plan_cache_mode=force_generic_plan;

CREATE FUNCTION match_documents(p_workspace_id uuid, p_ids json, p_terms json)
  RETURNS TABLE(id uuid, term integer, is_in_name boolean, hits integer, size integer, part integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION match_documents TO mailroom_api;

CREATE FUNCTION measure_kinds()
  RETURNS TABLE(kind character varying, state character varying, backlog bigint, backlog_seconds bigint, running bigint, needing_attention bigint, alerts bigint, unsent_seconds bigint)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION measure_kinds TO mailroom_reconciler;

CREATE FUNCTION measure_rescans(OUT remaining integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION measure_rescans TO mailroom_reconciler;

CREATE FUNCTION measure_room_for_children(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_documents integer, p_bytes bigint, p_stored_bytes bigint, p_backlog integer)
  RETURNS TABLE(refusal text, detail text, free_documents integer, free_bytes bigint)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION measure_room_for_children TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION measure_room_for_children TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION measure_room_for_children TO mailroom_text_worker;

CREATE FUNCTION move_grant(p_grant_id uuid, p_from text, p_to text, p_reason text, p_actor text)
  RETURNS void;

CREATE FUNCTION name_keys(p_workspace_id uuid, p_words text)
  RETURNS tsvector;

CREATE FUNCTION note_blocked_document()
  RETURNS trigger;

CREATE FUNCTION note_delivery_answer(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_response_status integer, p_refused boolean)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION note_delivery_answer TO mailroom_deliverer;

CREATE FUNCTION note_dispatch(p_event_id uuid)
  RETURNS void;

CREATE FUNCTION note_expired_lease(p_job job)
  RETURNS job;

CREATE FUNCTION note_grant_event(p_grant_id uuid, p_event text, p_reason text, p_actor text)
  RETURNS void;

CREATE FUNCTION note_signatures(p_engine_name text, p_engine_version text, p_signature_version text, OUT set_name text, OUT generation integer)
  RETURNS record;

CREATE FUNCTION number_trail(p_workspace_id uuid, p_limit integer, OUT numbered integer)
  RETURNS integer;

CREATE FUNCTION open_clean_content(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(blob_id uuid, etag character varying, content_type character varying, size bigint)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION open_clean_content TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION open_clean_content TO mailroom_extractor;

CREATE FUNCTION open_delivery(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(id uuid, body text, destination_id uuid, revision integer, url character varying, sealed_secret character varying, old_sealed_secret character varying, job_age_seconds integer, refusal text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION open_delivery TO mailroom_deliverer;

CREATE FUNCTION open_delivery_check(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(id uuid, destination_id uuid, check_url character varying, sealed_secret character varying, old_sealed_secret character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION open_delivery_check TO mailroom_deliverer;

CREATE FUNCTION open_output(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_kind text)
  RETURNS TABLE(subscribed boolean, gate text, form text, body text, container character varying, blob_id uuid, etag character varying, content_type character varying, size bigint)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION open_output TO mailroom_output_worker;

CREATE FUNCTION open_report(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(read_at timestamp with time zone, operation character varying, resource_id uuid, correlation_id uuid, grant_id uuid, signed text, decision_id uuid, requested_by character varying, resource_revision integer, report_type character varying, format character varying, destination_id uuid, purpose_code character varying, intent_digest character varying, intent_version character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION open_report TO mailroom_reporter;

CREATE FUNCTION open_report_check(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(staging_id uuid, artifact_id uuid, sha256 character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION open_report_check TO mailroom_reporter;

CREATE FUNCTION open_text(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_from integer)
  RETURNS TABLE(gate text, reading_id uuid, part_count integer, number integer, source character varying, text text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION open_text TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION open_text TO mailroom_text_worker;

CREATE FUNCTION ordered_id()
  RETURNS uuid;

CREATE FUNCTION own_job_kind(p_kind text)
  RETURNS job_kind;

CREATE FUNCTION pass_on_dates()
  RETURNS trigger;

CREATE FUNCTION pass_on_mark(p_scan job)
  RETURNS void;

CREATE FUNCTION pause_job_kind(p_kind text, p_paused boolean)
  RETURNS TABLE(state character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION pause_repeatable_deliveries(OUT total integer)
  RETURNS integer;

CREATE FUNCTION places_left(p_kind job_kind)
  RETURNS integer;

CREATE FUNCTION poll_jobs(p_kinds json, p_awake_seconds integer)
  RETURNS TABLE(kind character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION poll_jobs TO mailroom_worker;

CREATE FUNCTION prepare_delivery_check(p_delivery_id uuid, OUT refusal text)
  RETURNS text;

CREATE FUNCTION propose_documents(p_workspace_id uuid, p_terms json, p_before_time timestamp with time zone, p_before_id uuid, p_limit integer)
  RETURNS TABLE(id uuid, created_at timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan SET work_mem=32MB;
GRANT EXECUTE ON FUNCTION propose_documents TO mailroom_api;

CREATE FUNCTION protect_orphans(p_container text, p_blobs json)
  RETURNS TABLE(name text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION prune_events(p_days integer, p_limit integer, OUT pruned integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION prune_events TO mailroom_pruner;

CREATE FUNCTION prune_jobs(p_days integer, p_limit integer, OUT pruned integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION prune_jobs TO mailroom_pruner;

CREATE FUNCTION prune_keyed_requests()
  RETURNS void;

CREATE FUNCTION publish_fact(p_source job, p_fact text, p_is_repeat boolean DEFAULT false, p_subject_id uuid DEFAULT NULL::uuid, p_code text DEFAULT NULL::text, p_reason text DEFAULT NULL::text, p_started_at timestamp with time zone DEFAULT NULL::timestamp with time zone)
  RETURNS bigint;

CREATE FUNCTION publish_verdict(p_job job)
  RETURNS void;

CREATE FUNCTION read_activity(p_workspace_id uuid, p_bucket_seconds integer, p_buckets integer)
  RETURNS TABLE(starts_at timestamp with time zone, clean integer, blocked integer, median_ms bigint, p95_ms bigint, backlog integer, peak_backlog integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan SET jit=off;
GRANT EXECUTE ON FUNCTION read_activity TO mailroom_api;

CREATE FUNCTION read_automation_text(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_from integer)
  RETURNS TABLE(reading_id uuid, part_count integer, number integer, source character varying, text text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_automation_text TO mailroom_automator;

CREATE FUNCTION read_case_summary(p_workspace_id uuid, p_document_id uuid)
  RETURNS text;

CREATE FUNCTION read_documents(p_keys json, p_only_with_verdict boolean)
  RETURNS SETOF document_summary
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION read_documents TO mailroom_api;

CREATE FUNCTION read_excerpts(p_workspace_id uuid, p_parts json)
  RETURNS TABLE(id uuid, page integer, text text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION read_excerpts TO mailroom_api;

CREATE FUNCTION read_job_errors(p_job_id uuid)
  RETURNS TABLE(attempt_error character varying, send_error character varying, alert_status character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION read_kind_health()
  RETURNS TABLE(kind character varying, state character varying, awake boolean, is_worker boolean, status character varying, waiting_for character varying, engine character varying, silent_seconds integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_kind_health TO mailroom_api;

CREATE FUNCTION read_limits(p_workspace_id uuid)
  RETURNS SETOF workspace_usage
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_limits TO mailroom_api;

CREATE FUNCTION read_output(p_workspace_id uuid, p_version_id uuid, p_kind text)
  RETURNS TABLE(state text, reason character varying, detail character varying, body text, container character varying, blob_id uuid, size bigint, sha256 character varying, content_type character varying, etag character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_output TO mailroom_api;

CREATE FUNCTION read_platform_webhook()
  RETURNS TABLE(url character varying, idempotent boolean, updated_at timestamp with time zone, old_secret_expires_at timestamp with time zone)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_platform_webhook TO mailroom_api;

CREATE FUNCTION read_report_context(p_workspace_id uuid, p_resource_id uuid, p_destination_id uuid)
  RETURNS TABLE(read_at timestamp with time zone, resource_revision integer, classification character varying, destination_revision integer, approved boolean, revision integer, version integer, rules text, compatibility_version integer, compatibility text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_report_context TO mailroom_api;

CREATE FUNCTION read_report_data(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(summary text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_report_data TO mailroom_reporter;

CREATE FUNCTION read_rescan_progress(p_workspace_id uuid)
  RETURNS TABLE(signatures character varying, noticed_at timestamp with time zone, days integer, remaining integer, done integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_rescan_progress TO mailroom_api;

CREATE FUNCTION read_resumable_upload(p_workspace_id uuid, p_id uuid, p_link_document_id uuid)
  RETURNS TABLE(size bigint, is_deferred boolean, received bigint, blocks integer, metadata text, hash_state text, expires_at timestamp with time zone, document_id uuid, sha256 text, content_type text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_resumable_upload TO mailroom_api;

CREATE FUNCTION read_retention_policy(p_workspace_id uuid)
  RETURNS TABLE(days integer, blocked_days integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_retention_policy TO mailroom_api;

CREATE FUNCTION read_stored_text(p_reading_id uuid)
  RETURNS TABLE(number integer, source character varying, text text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION read_text(p_workspace_id uuid, p_version_id uuid, p_from integer)
  RETURNS TABLE(reading_id uuid, part_count integer, number integer, source character varying, text text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_text TO mailroom_api;

CREATE FUNCTION read_timeline(p_workspace_id uuid, p_document_id uuid, p_after integer, p_limit integer)
  RETURNS TABLE(number integer, occurred_at timestamp with time zone, type text, action character varying, job_id uuid, kind character varying, version integer, attempt integer, max_attempts integer, code character varying, reason character varying, actor character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan SET jit=off;
GRANT EXECUTE ON FUNCTION read_timeline TO mailroom_api;

CREATE FUNCTION read_trail(p_workspace_id uuid, p_document_id uuid, p_action text, p_since timestamp with time zone, p_until timestamp with time zone, p_above bigint, p_below bigint, p_oldest_first boolean, p_limit integer)
  RETURNS TABLE(place bigint, event_id bigint, occurred_at timestamp with time zone, action character varying, actor character varying, actor_detail character varying, document_id uuid, version integer, kind character varying, subject_id uuid, code character varying, reason character varying)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_custom_plan;
GRANT EXECUTE ON FUNCTION read_trail TO mailroom_api;

CREATE FUNCTION read_trial_subject(p_workspace_id uuid, p_document_id uuid, p_fact text, p_with_text boolean)
  RETURNS TABLE(subject text, has_happened boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_trial_subject TO mailroom_api;

CREATE FUNCTION read_upload_policy(p_workspace_id uuid)
  RETURNS TABLE(allowed_types text, allow_active_content boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION read_upload_policy TO mailroom_api;

CREATE FUNCTION rebuild_report_context(p_workspace_id uuid, p_job_id uuid, p_token uuid)
  RETURNS TABLE(read_at timestamp with time zone, resource_revision integer, classification character varying, destination_revision integer, approved boolean, revision integer, version integer, rules text, compatibility_version integer, compatibility text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION rebuild_report_context TO mailroom_reporter;

CREATE FUNCTION reconcile_report(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_found text, p_etag text, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION reconcile_report TO mailroom_reporter;

CREATE FUNCTION record_download(p_workspace_id uuid, p_document_id uuid, p_version_id uuid, p_part text, p_output_kind text, p_subject_id uuid, p_is_range boolean)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_download TO mailroom_api;

CREATE FUNCTION record_heartbeat(p_instance_id uuid, p_app text, p_status text, p_waiting_for text, p_engine text)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_heartbeat TO mailroom_process;

CREATE FUNCTION record_keyed_request(p_workspace_id uuid, p_key_hash text, p_sealed_result text)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_keyed_request TO mailroom_api;

CREATE FUNCTION record_link(p_workspace_id uuid, p_link_id uuid, p_document_id uuid, p_version_id uuid, p_output_kind text)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_link TO mailroom_api;

CREATE FUNCTION record_observation(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_observation text, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_observation TO mailroom_deliverer;

CREATE FUNCTION record_reevaluation(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_decision json, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_reevaluation TO mailroom_reporter;

CREATE FUNCTION record_rescan(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_status text, p_reason text, p_signature text, p_engine_name text, p_engine_version text, p_signature_version text, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_rescan TO mailroom_scanner;

CREATE FUNCTION record_resumable_write(p_workspace_id uuid, p_id uuid, p_writer integer, p_size bigint, p_is_deferred boolean, p_received bigint, p_blocks integer, p_tail text, p_hash_state text, p_content_type text, p_keep_seconds integer, p_longest_seconds integer)
  RETURNS TABLE(held boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION record_resumable_write TO mailroom_api;

CREATE FUNCTION record_verdict(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_status text, p_reason text, p_signature text, p_etag text, p_engine_name text, p_engine_version text, p_signature_version text, p_content_type text, p_active_content boolean, OUT held boolean, OUT security_status text, OUT reason text)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION record_verdict TO mailroom_scanner;

CREATE FUNCTION redispatch_jobs(p_grace_seconds integer, p_depths json, p_limit integer, OUT redispatched integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION redispatch_jobs TO mailroom_repairer;

CREATE FUNCTION refuse_report(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_reason text, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION refuse_report TO mailroom_reporter;

CREATE FUNCTION register_job_kind(p_kind text, p_queue text, p_role_name text, p_on_abandon text, p_on_retry text, p_output text, p_facts json, p_max_attempts integer, p_dispatch_window integer, p_state text, p_max_running integer, p_max_defer_seconds integer, p_only_if text, p_default_attempts integer)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION reindex_document(p_document_id uuid, p_words json, p_reading_id uuid, p_parts json)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET enable_seqscan=off SET jit=off;

CREATE FUNCTION release_report(p_report_id uuid, p_etag text)
  RETURNS void;

CREATE FUNCTION release_uploads(p_workspace_id uuid, p_blob_ids json, p_written boolean)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION release_uploads TO mailroom_api;

CREATE FUNCTION release_waiting_jobs(p_document_id uuid)
  RETURNS void;

CREATE FUNCTION remove_job_kind(p_kind text)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION remove_platform_webhook()
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION remove_platform_webhook TO mailroom_api;

CREATE FUNCTION renew_etag(p_workspace_id uuid, p_blob_id uuid, p_sha256 text, p_etag text, OUT renewed boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION renew_lease(p_workspace_id uuid, p_job_id uuid, p_token uuid, p_lease_seconds integer, OUT held boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION renew_lease TO mailroom_worker;

CREATE FUNCTION renew_outbox_claim(p_token uuid, p_event_ids json, p_claim_seconds integer)
  RETURNS TABLE(event_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION renew_outbox_claim TO mailroom_dispatcher;

CREATE FUNCTION renew_upload(p_workspace_id uuid, p_blob_id uuid, p_lease_seconds integer, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION renew_upload TO mailroom_api;

CREATE FUNCTION replace_secret(p_id uuid, p_sealed_secret text, p_keep_old_seconds integer)
  RETURNS void;

CREATE FUNCTION report_missing_output(p_job job, p_code text, p_reason text)
  RETURNS void;

CREATE FUNCTION report_signatures(p_engine_name text, p_engine_version text, p_signature_version text, p_built_at timestamp with time zone, p_days integer, p_interval_seconds integer)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION report_signatures TO mailroom_scanner;

CREATE FUNCTION request_delivery_check(p_workspace_id uuid, p_delivery_id uuid, p_correlation_id uuid)
  RETURNS TABLE(outcome text, wait_seconds integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION request_delivery_check TO mailroom_api;

CREATE FUNCTION request_output(p_version_id uuid, p_kind text, p_correlation_id uuid, p_cause_id bigint, p_low_priority boolean, p_is_live boolean, p_has_room boolean DEFAULT true, OUT outcome text, OUT job_id uuid)
  RETURNS record;

CREATE FUNCTION requeue_job(p_job job)
  RETURNS void;

CREATE FUNCTION require_output(p_job job, p_output text)
  RETURNS void;

CREATE FUNCTION rescan_document(p_workspace_id uuid, p_document_id uuid, p_key_hash text, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION rescan_document TO mailroom_api;

CREATE FUNCTION reseal_secret(p_id uuid, p_before text, p_after text)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION resend_delivery(p_delivery delivery, p_correlation_id uuid)
  RETURNS uuid;

CREATE FUNCTION reserve_blob(p_workspace_id uuid, p_job_id uuid, p_token uuid, OUT blob_id uuid)
  RETURNS uuid
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION reserve_blob TO mailroom_content_worker;
GRANT EXECUTE ON FUNCTION reserve_blob TO mailroom_output_worker;
GRANT EXECUTE ON FUNCTION reserve_blob TO mailroom_text_worker;

CREATE FUNCTION reserve_uploads(p_workspace_id uuid, p_count integer, p_lease_seconds integer)
  RETURNS TABLE(blob_id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION reserve_uploads TO mailroom_api;

CREATE FUNCTION resolve_delivery(p_workspace_id uuid, p_delivery_id uuid, p_decision text, p_correlation_id uuid, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION resolve_delivery TO mailroom_api;

CREATE FUNCTION resolve_job(p_job_id uuid)
  RETURNS void;

CREATE FUNCTION retract_effect(p_job job)
  RETURNS void;

CREATE FUNCTION retry_delivery(p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record;

CREATE FUNCTION retry_delivery_check(p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record;

CREATE FUNCTION retry_job(p_workspace_id uuid, p_job_id uuid, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION retry_job TO mailroom_api;

CREATE FUNCTION retry_report(p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record;

CREATE FUNCTION retry_report_check(p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record;

CREATE FUNCTION retry_scan(p_job job, p_correlation_id uuid, OUT outcome text, OUT job_id uuid)
  RETURNS record;

CREATE FUNCTION revoke_key(p_workspace_id uuid, p_key_id uuid)
  RETURNS TABLE(id uuid)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION revoke_key TO mailroom_api;

CREATE FUNCTION revoke_report(p_workspace_id uuid, p_job_id uuid, p_actor text, OUT revoked boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION revoke_report TO mailroom_api;

CREATE FUNCTION save_automation(p_workspace_id uuid, p_automation_id uuid, p_revision integer, p_name text, p_fact text, p_conditions text, p_steps text, p_reads_text boolean, p_enabled boolean, p_include_rescans boolean, p_destination_ids json, p_max_rules integer, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION save_automation TO mailroom_api;

CREATE FUNCTION save_report_policy(p_workspace_id uuid, p_revision integer, p_version integer, p_rules text, p_compatibility_version integer, p_compatibility text, p_changed_by text, OUT saved boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION save_report_policy TO mailroom_api;

CREATE FUNCTION schedule_delivery_check()
  RETURNS TABLE(delivery_id uuid, outcome text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION schedule_delivery_check TO mailroom_deliverer;

CREATE FUNCTION schedule_rescans(p_most integer, OUT handled integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET jit=off;
GRANT EXECUTE ON FUNCTION schedule_rescans TO mailroom_dispatcher;

CREATE FUNCTION schedule_sweeps()
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION schedule_sweeps TO mailroom_dispatcher;

CREATE FUNCTION seal_expired_documents(p_workspace_id uuid, OUT done boolean)
  RETURNS boolean;

CREATE FUNCTION search_for(p_table text, p_workspace_id uuid, p_keys text[])
  RETURNS void;

CREATE FUNCTION send_hint(p_channel text)
  RETURNS void;

CREATE FUNCTION set_audit_retention(p_days integer, OUT days integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION set_background_check(p_workspace_id uuid, p_delivery_id uuid, p_enabled boolean, OUT outcome text)
  RETURNS text
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION set_background_check TO mailroom_api;

CREATE FUNCTION set_delivery_status(p_delivery_id uuid, p_status text, p_reason text, p_settled_by text)
  RETURNS void;

CREATE FUNCTION set_limits(p_workspace_id uuid, p_changes json)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION set_limits TO mailroom_api;

CREATE FUNCTION set_platform_webhook(p_id uuid, p_url text, p_idempotent boolean, p_sealed_secret text, p_rotate_secret boolean, p_keep_old_seconds integer, OUT id uuid, OUT created boolean)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION set_platform_webhook TO mailroom_api;

CREATE FUNCTION set_tags_and_words(p_document document, p_tags json, p_words json)
  RETURNS void;

CREATE FUNCTION settle_after_restore()
  RETURNS TABLE(change text, total integer)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION settle_report(p_workspace_id uuid, p_job_id uuid, p_staging_etag text, OUT settled boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION spread_holds(p_tree uuid[])
  RETURNS void;

CREATE FUNCTION start_rescans(p_workspace_id uuid, p_document_id uuid, p_current_version integer, p_numbers json, p_appeal boolean, p_correlation_id uuid, OUT started boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION store_output(p_job job, p_handler_revision integer, p_body text DEFAULT NULL::text, p_file_id uuid DEFAULT NULL::uuid, p_page_count integer DEFAULT NULL::integer, p_skip_reason text DEFAULT NULL::text, p_skip_detail text DEFAULT NULL::text)
  RETURNS void;

CREATE FUNCTION store_text_parts(p_workspace_id uuid, p_document_id uuid, p_blob_id uuid, p_reading_id uuid, p_parts json)
  RETURNS void;

CREATE FUNCTION survey_job_kinds()
  RETURNS TABLE(kind character varying, role_name character varying, removed boolean, has_files boolean, has_jobs boolean, subscribers text)
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION take_jobs(p_kind text, p_count integer, p_lease_seconds integer, p_after_workspace_id uuid, p_after_lane uuid, p_after_low_priority uuid, p_low_priority text, p_skipped json)
  RETURNS TABLE(outcome text, workspace_id uuid, job_id uuid, event_id uuid, event_type text, lease_token uuid, attempt integer, correlation_id uuid, lane uuid, low_priority boolean, more boolean)
  SECURITY DEFINER SET search_path=mailroom, pg_temp SET enable_sort=off SET plan_cache_mode=force_generic_plan;
GRANT EXECUTE ON FUNCTION take_jobs TO mailroom_worker;

CREATE FUNCTION terminate_resumable_upload(p_workspace_id uuid, p_id uuid)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION terminate_resumable_upload TO mailroom_api;

CREATE FUNCTION trace_document(p_workspace_id uuid, p_document_id uuid, p_limit integer)
  RETURNS SETOF job_trace
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION trace_document TO mailroom_api;

CREATE FUNCTION trace_id(p_id uuid, p_limit integer)
  RETURNS SETOF job_trace
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION trace_open_jobs(p_workspace_id uuid, p_limit integer)
  RETURNS SETOF job_trace
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION trace_open_jobs TO mailroom_api;

CREATE FUNCTION try_lock_subject(p_job job)
  RETURNS boolean;

CREATE FUNCTION unmade_children(p_job job, p_source_blob_id uuid, p_children json)
  RETURNS TABLE(place integer, blob_id uuid, name text, words json, size bigint, sha256 text, name_sha256 text);

CREATE FUNCTION unprotect_orphans(p_container text, p_name text, OUT lifted integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;

CREATE FUNCTION update_destination(p_workspace_id uuid, p_id uuid, p_revision integer, p_name text, p_url text, p_check_url text, p_idempotent boolean, p_approved boolean, p_sealed_secret text, p_keep_old_seconds integer, OUT updated boolean)
  RETURNS boolean
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION update_destination TO mailroom_api;

CREATE FUNCTION update_document(p_workspace_id uuid, p_document_id uuid, p_revision integer, p_name text, p_words json, p_classification text, p_tags json, p_fields text, p_is_relabelled boolean, p_own_expires_at timestamp with time zone, p_legal_hold boolean, OUT outcome text, OUT updated_at timestamp with time zone, OUT expires_at timestamp with time zone)
  RETURNS record
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION update_document TO mailroom_api;

CREATE FUNCTION update_workspace(p_workspace_id uuid, p_name text, p_suspended boolean)
  RETURNS void
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION update_workspace TO mailroom_api;

CREATE FUNCTION withdraw_deliveries(p_workspace_id uuid, p_destination_id uuid, p_limit integer, OUT withdrawn integer)
  RETURNS integer
  SECURITY DEFINER SET search_path=mailroom, pg_temp;
GRANT EXECUTE ON FUNCTION withdraw_deliveries TO mailroom_api;

CREATE FUNCTION withdraw_document_deliveries(p_document_id uuid, OUT withdrawn integer)
  RETURNS integer;
