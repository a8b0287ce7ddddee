-- Every blob that a purge must delete: those stored, and those only reserved.
CREATE OR ALTER VIEW mailroom.purgeable_blob AS
SELECT workspace_id, document_id, container, blob_id, required FROM mailroom.stored_blob
UNION ALL
SELECT workspace_id, document_id, container, id, CAST(0 AS bit) FROM mailroom.output_blob
WHERE etag IS NULL;
