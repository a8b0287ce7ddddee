-- A row for each change. allowed_types is a JSON list in lower case, or null for every type.
CREATE TABLE mailroom.upload_policy (
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT upload_policy_workspace REFERENCES mailroom.workspace (id),
  revision int NOT NULL,
  allowed_types nvarchar(max) NULL,
  allow_active_content bit NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT upload_policy_pkey PRIMARY KEY (workspace_id, revision)
);

-- The upload policy that its scan began under, and is judged by. Null if there was none.
ALTER TABLE mailroom.document_version ADD policy_revision int NULL;
ALTER TABLE mailroom.document_version
  DROP CONSTRAINT document_version_security_status_check, a_verdict_names_its_engine;
DROP INDEX version_blocked ON mailroom.document_version;
GO

ALTER TABLE mailroom.document_version ADD
  CONSTRAINT document_version_security_status_check CHECK (security_status IN
    ('pending', 'scanning', 'clean', 'malicious', 'unscannable', 'rejected', 'failed', 'timed_out')),
  CONSTRAINT a_verdict_names_its_engine CHECK (
    security_status NOT IN ('clean', 'malicious', 'unscannable', 'rejected')
    OR engine_name IS NOT NULL);

CREATE INDEX version_blocked ON mailroom.document_version (workspace_id, security_status)
  WHERE security_status IN (N'malicious', N'unscannable', N'rejected');
GO

CREATE OR ALTER TRIGGER mailroom.guard_document_version ON mailroom.document_version AFTER UPDATE AS
BEGIN
  SET NOCOUNT ON;
  IF EXISTS (SELECT 1 FROM deleted WHERE security_status NOT IN ('pending', 'scanning'))
    THROW 50000, 'A verdict is written once. Rescan the document instead.', 1;

  IF EXISTS (
    SELECT id, document_id, number, blob_id, job_id FROM inserted
    EXCEPT SELECT id, document_id, number, blob_id, job_id FROM deleted)
    THROW 50000, 'A version keeps its identity, its bytes and its job.', 1;

  IF EXISTS (
    SELECT 1 FROM inserted i JOIN deleted d ON d.id = i.id
    WHERE i.security_status = 'pending' OR (d.security_status = 'pending'
      AND i.security_status IN ('clean', 'malicious', 'unscannable', 'rejected')))
    THROW 50000, 'A version goes from pending to scanning, and only then to a verdict.', 1;
END;
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.upload_policy,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.upload_policy;

-- The reason, while the newest verdict on these bytes is unscannable or rejected. It closes the
-- versions on them that an earlier scan called clean.
ALTER TABLE mailroom.blob ADD refusal nvarchar(64) NULL;
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';
UPDATE b SET refusal = v.reason
FROM mailroom.blob b JOIN mailroom.document_version v ON v.blob_id = b.id
WHERE v.security_status = 'unscannable' AND NOT EXISTS (
  SELECT 1 FROM mailroom.document_version later
  WHERE later.document_id = v.document_id AND later.number > v.number
    AND later.blob_id = v.blob_id AND later.engine_name IS NOT NULL);
EXEC sys.sp_set_session_context N'mailroom.background', N'off';
