-- An output belongs to the bytes that it was made from, which a rescan shares with earlier versions.

-- A blob that nothing needs any more, until purge-worker has deleted it.
CREATE TABLE mailroom.discarded_blob (
  id uniqueidentifier NOT NULL CONSTRAINT discarded_blob_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT discarded_blob_workspace REFERENCES mailroom.workspace (id),
  container nvarchar(63) NOT NULL
);
CREATE INDEX discarded_blob_of_workspace ON mailroom.discarded_blob (workspace_id);
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.discarded_blob,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.discarded_blob;
GO

CREATE INDEX output_blob_reserved ON mailroom.output_blob (document_id)
  INCLUDE (workspace_id, container, etag) WHERE etag IS NULL;

-- A column that a check names cannot be renamed.
ALTER TABLE mailroom.job_output DROP CONSTRAINT one_result_or_a_reason, job_output_version;
ALTER TABLE mailroom.text_page DROP CONSTRAINT text_page_version;
ALTER TABLE mailroom.text_word DROP CONSTRAINT text_word_version;
EXEC sys.sp_rename N'mailroom.job_output.blob_id', N'file_id', N'COLUMN';
ALTER TABLE mailroom.job_output ADD
  -- Its job was about a blocked version, or met a closed gate. It is never served, and displaces
  -- nothing that was made from the open bytes.
  while_blocked bit NOT NULL DEFAULT 0;
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';
UPDATE o SET while_blocked = 1
FROM mailroom.job_output o JOIN mailroom.document_version v ON v.id = o.version_id
WHERE v.security_status <> N'clean' OR o.skip_reason = N'content_blocked';

-- Of several versions' outputs, a result stays rather than a skip, and then the newest version's.
DELETE stored FROM mailroom.job_output stored JOIN (
  SELECT o.version_id, o.kind, ROW_NUMBER() OVER (
    PARTITION BY v.blob_id, o.kind, o.while_blocked
    ORDER BY CASE WHEN o.skip_reason IS NULL THEN 0 ELSE 1 END, v.number DESC) AS place
  FROM mailroom.job_output o JOIN mailroom.document_version v ON v.id = o.version_id) ranked
  ON ranked.version_id = stored.version_id AND ranked.kind = stored.kind
WHERE ranked.place > 1;
DELETE p FROM mailroom.text_page p WHERE NOT EXISTS (
  SELECT 1 FROM mailroom.job_output o
  WHERE o.version_id = p.version_id AND o.page_count IS NOT NULL AND o.while_blocked = 0);
INSERT INTO mailroom.discarded_blob (id, workspace_id, container)
SELECT b.id, b.workspace_id, b.container FROM mailroom.output_blob b
WHERE b.etag IS NOT NULL AND NOT EXISTS (SELECT 1 FROM mailroom.job_output o WHERE o.file_id = b.id);
DELETE FROM mailroom.output_blob WHERE id IN (SELECT id FROM mailroom.discarded_blob);

ALTER TABLE mailroom.job_output DROP CONSTRAINT job_output_pkey;
UPDATE o SET version_id = v.blob_id
FROM mailroom.job_output o JOIN mailroom.document_version v ON v.id = o.version_id;
UPDATE p SET version_id = v.blob_id
FROM mailroom.text_page p JOIN mailroom.document_version v ON v.id = p.version_id;
UPDATE w SET version_id = v.blob_id
FROM mailroom.text_word w JOIN mailroom.document_version v ON v.id = w.version_id;
GO

EXEC sys.sp_rename N'mailroom.job_output.version_id', N'blob_id', N'COLUMN';
EXEC sys.sp_rename N'mailroom.text_page.version_id', N'blob_id', N'COLUMN';
EXEC sys.sp_rename N'mailroom.text_word.version_id', N'blob_id', N'COLUMN';
GO

-- Text that was read after a rescan had begun has no search words. Revision -1 has it read again.
UPDATE o SET handler_revision = -1 FROM mailroom.job_output o
WHERE o.page_count IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM mailroom.text_word w WHERE w.document_id = o.document_id AND w.blob_id = o.blob_id)
  AND EXISTS (
    SELECT 1 FROM mailroom.document d
    JOIN mailroom.document_version v ON v.document_id = d.id AND v.number = d.current_version
    WHERE d.id = o.document_id AND v.blob_id = o.blob_id AND v.origin = N'rescan');

ALTER TABLE mailroom.job_output ADD
  CONSTRAINT job_output_pkey PRIMARY KEY (blob_id, kind, while_blocked),
  CONSTRAINT job_output_source FOREIGN KEY (workspace_id, document_id, blob_id)
    REFERENCES mailroom.blob (workspace_id, document_id, id),
  CONSTRAINT one_result_or_a_reason CHECK (IIF(body IS NULL, 0, 1) + IIF(file_id IS NULL, 0, 1)
    + IIF(page_count IS NULL, 0, 1) + IIF(skip_reason IS NULL, 0, 1) = 1);
CREATE INDEX job_output_of_source ON mailroom.job_output (document_id, workspace_id, blob_id);
ALTER TABLE mailroom.text_page ADD CONSTRAINT text_page_source
  FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES mailroom.blob (workspace_id, document_id, id);
ALTER TABLE mailroom.text_word ADD CONSTRAINT text_word_source
  FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES mailroom.blob (workspace_id, document_id, id);
EXEC sys.sp_set_session_context N'mailroom.background', N'off';

CREATE TABLE mailroom.protected_orphan (
  container nvarchar(63) NOT NULL,
  name nvarchar(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
  protected_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT protected_orphan_pkey PRIMARY KEY (container, name)
);
INSERT INTO mailroom.protected_orphan (container, name, protected_at)
SELECT container, name, shielded_at FROM mailroom.shielded_blob;
DROP TABLE mailroom.shielded_blob;
