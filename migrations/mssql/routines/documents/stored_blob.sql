-- Every blob that a row refers to, stored as <workspace_id>/<blob_id>. The purge deletes these, and
-- the reconciler takes any other for an orphan, so a feature that writes blobs must add its own.
CREATE OR ALTER VIEW mailroom.stored_blob AS
SELECT workspace_id, document_id, CAST('mailroom-uploads' AS nvarchar(63)) AS container, id AS blob_id,
  sha256, scanned_etag AS etag
FROM mailroom.blob
UNION ALL
SELECT workspace_id, document_id, container, id, sha256, etag FROM mailroom.output_blob
WHERE etag IS NOT NULL;
