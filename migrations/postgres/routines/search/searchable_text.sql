-- The text that a document is found by: that of its current bytes, while a version of them is open.
CREATE OR REPLACE VIEW searchable_text AS
SELECT d.id AS document_id, o.reading_id, o.part_count
FROM document d
JOIN document_version v ON v.document_id = d.id AND v.number = d.current_version
JOIN job_output o ON o.blob_id = v.blob_id
WHERE o.reading_id IS NOT NULL AND EXISTS (
  SELECT 1 FROM gated_version g
  WHERE g.document_id = d.id AND g.blob_id = v.blob_id AND g.gate = 'open');
