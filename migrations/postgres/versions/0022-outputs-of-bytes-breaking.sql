-- An output belongs to the bytes that it was made from, which a rescan shares with earlier versions.

-- A blob that nothing needs any more, until purge-worker has deleted it.
CREATE TABLE discarded_blob (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  container varchar(63) NOT NULL
);
CREATE INDEX discarded_blob_of_workspace ON discarded_blob (workspace_id);
ALTER TABLE discarded_blob ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON discarded_blob USING (
  workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
  OR (SELECT current_setting('mailroom.background', true) = 'on'
    AND pg_has_role(session_user, 'mailroom_background', 'USAGE')));

CREATE INDEX output_blob_reserved ON output_blob (document_id) WHERE etag IS NULL;

ALTER TABLE job_output RENAME COLUMN blob_id TO file_id;
ALTER TABLE job_output
  -- Its job was about a blocked version, or met a closed gate. It is never served, and displaces
  -- nothing that was made from the open bytes.
  ADD COLUMN while_blocked boolean NOT NULL DEFAULT false,
  DROP CONSTRAINT job_output_workspace_id_document_id_version_id_fkey;
ALTER TABLE text_page DROP CONSTRAINT text_page_workspace_id_document_id_version_id_fkey;
ALTER TABLE text_word DROP CONSTRAINT text_word_workspace_id_document_id_version_id_fkey;

SELECT set_config('mailroom.background', 'on', true);
UPDATE job_output o SET while_blocked = true FROM document_version v
WHERE v.id = o.version_id AND (v.security_status <> 'clean' OR o.skip_reason = 'content_blocked');

-- Of several versions' outputs, a result stays rather than a skip, and then the newest version's.
DELETE FROM job_output o USING (
  SELECT o.version_id, o.kind, row_number() OVER (
    PARTITION BY v.blob_id, o.kind, o.while_blocked
    ORDER BY CASE WHEN o.skip_reason IS NULL THEN 0 ELSE 1 END, v.number DESC) AS place
  FROM job_output o JOIN document_version v ON v.id = o.version_id) ranked
WHERE ranked.version_id = o.version_id AND ranked.kind = o.kind AND ranked.place > 1;
DELETE FROM text_page p WHERE NOT EXISTS (
  SELECT FROM job_output o
  WHERE o.version_id = p.version_id AND o.page_count IS NOT NULL AND NOT o.while_blocked);
WITH replaced AS (
  DELETE FROM output_blob b
  WHERE b.etag IS NOT NULL AND NOT EXISTS (SELECT FROM job_output o WHERE o.file_id = b.id)
  RETURNING id, workspace_id, container)
INSERT INTO discarded_blob (id, workspace_id, container) SELECT * FROM replaced;

ALTER TABLE job_output DROP CONSTRAINT job_output_pkey;
UPDATE job_output o SET version_id = v.blob_id FROM document_version v WHERE v.id = o.version_id;
UPDATE text_page p SET version_id = v.blob_id FROM document_version v WHERE v.id = p.version_id;
UPDATE text_word w SET version_id = v.blob_id FROM document_version v WHERE v.id = w.version_id;
ALTER TABLE job_output RENAME COLUMN version_id TO blob_id;
ALTER TABLE text_page RENAME COLUMN version_id TO blob_id;
ALTER TABLE text_word RENAME COLUMN version_id TO blob_id;

-- Text that was read after a rescan had begun has no search words. Revision -1 has it read again.
UPDATE job_output o SET handler_revision = -1
WHERE o.page_count IS NOT NULL AND NOT EXISTS (
  SELECT FROM text_word w WHERE w.document_id = o.document_id AND w.blob_id = o.blob_id)
  AND EXISTS (
    SELECT FROM document d
    JOIN document_version v ON v.document_id = d.id AND v.number = d.current_version
    WHERE d.id = o.document_id AND v.blob_id = o.blob_id AND v.origin = 'rescan');

ALTER TABLE job_output
  ADD PRIMARY KEY (blob_id, kind, while_blocked),
  ADD CONSTRAINT job_output_source FOREIGN KEY (workspace_id, document_id, blob_id)
    REFERENCES blob (workspace_id, document_id, id);
ALTER TABLE text_page
  ADD FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES blob (workspace_id, document_id, id);
ALTER TABLE text_word
  ADD FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES blob (workspace_id, document_id, id);
SELECT set_config('mailroom.background', 'off', true);

ALTER TABLE shielded_blob RENAME TO protected_orphan;
ALTER TABLE protected_orphan RENAME COLUMN shielded_at TO protected_at;
ALTER TABLE protected_orphan RENAME CONSTRAINT shielded_blob_pkey TO protected_orphan_pkey;
