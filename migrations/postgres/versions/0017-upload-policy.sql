-- A row for each change. allowed_types is a JSON list in lower case, or null for every type.
CREATE TABLE upload_policy (
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  revision integer NOT NULL,
  allowed_types text,
  allow_active_content boolean NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, revision)
);

ALTER TABLE upload_policy ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON upload_policy USING (
  workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
  OR (SELECT current_setting('mailroom.background', true) = 'on'
    AND pg_has_role(session_user, 'mailroom_background', 'USAGE')));

ALTER TABLE document_version
  -- The upload policy that its scan began under, and is judged by. Null if there was none.
  ADD COLUMN policy_revision integer,
  DROP CONSTRAINT document_version_security_status_check,
  ADD CONSTRAINT document_version_security_status_check CHECK (security_status IN
    ('pending', 'scanning', 'clean', 'malicious', 'unscannable', 'rejected', 'failed', 'timed_out')),
  DROP CONSTRAINT a_verdict_names_its_engine,
  ADD CONSTRAINT a_verdict_names_its_engine CHECK (
    security_status NOT IN ('clean', 'malicious', 'unscannable', 'rejected')
    OR engine_name IS NOT NULL);

DROP INDEX version_blocked;
CREATE INDEX version_blocked ON document_version (workspace_id, security_status)
  WHERE security_status IN ('malicious', 'unscannable', 'rejected');

CREATE OR REPLACE FUNCTION guard_document_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD.security_status NOT IN ('pending', 'scanning') THEN
    RAISE EXCEPTION 'A verdict is written once. Rescan the document instead.';
  END IF;
  IF (NEW.id, NEW.document_id, NEW.number, NEW.blob_id, NEW.job_id)
    <> (OLD.id, OLD.document_id, OLD.number, OLD.blob_id, OLD.job_id) THEN
    RAISE EXCEPTION 'A version keeps its identity, its bytes and its job.';
  END IF;
  IF NEW.security_status = 'pending' OR (OLD.security_status = 'pending'
    AND NEW.security_status IN ('clean', 'malicious', 'unscannable', 'rejected')) THEN
    RAISE EXCEPTION 'A version goes from pending to scanning, and only then to a verdict.';
  END IF;
  RETURN NEW;
END $$;

-- The reason, while the newest verdict on these bytes is unscannable or rejected. It closes the
-- versions on them that an earlier scan called clean.
ALTER TABLE blob ADD COLUMN refusal varchar(64);

SELECT set_config('mailroom.background', 'on', true);
UPDATE blob b SET refusal = v.reason
FROM document_version v
WHERE v.blob_id = b.id AND v.security_status = 'unscannable' AND NOT EXISTS (
  SELECT FROM document_version later
  WHERE later.document_id = v.document_id AND later.number > v.number
    AND later.blob_id = v.blob_id AND later.engine_name IS NOT NULL);
SELECT set_config('mailroom.background', 'off', true);
