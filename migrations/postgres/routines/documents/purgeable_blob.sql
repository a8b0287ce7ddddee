-- Every blob that a purge must delete: those stored, and those only reserved.
CREATE OR REPLACE VIEW purgeable_blob AS
SELECT workspace_id, document_id, container, blob_id, required FROM stored_blob
UNION ALL
SELECT workspace_id, document_id, container::text, id, false FROM output_blob WHERE etag IS NULL;
