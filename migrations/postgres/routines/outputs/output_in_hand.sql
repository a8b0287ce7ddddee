-- The kinds that have read a version's bytes, or are about to. Revision -1 is no handler's, and marks
-- an output that must be made again.
CREATE OR REPLACE VIEW output_in_hand AS
SELECT v.id AS version_id, o.kind
FROM document_version v JOIN job_output o ON o.blob_id = v.blob_id
WHERE NOT o.while_blocked AND o.handler_revision >= 0
UNION ALL
SELECT v.id, j.kind
FROM document_version v
JOIN output_job j ON j.document_id = v.document_id AND j.blob_id = v.blob_id
WHERE j.status IN ('queued', 'running') AND j.event_type <> 'document_version.blocked';
