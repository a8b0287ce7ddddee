-- Whatever reads extracted text finds its parts here, under each open version of its bytes.
CREATE OR REPLACE VIEW gated_text_page AS
SELECT p.workspace_id, p.document_id, g.id AS version_id, o.reading_id, o.page_count, o.part_count,
  p.part, p.number, p.source, p.text
FROM gated_version g
JOIN job_output o ON o.blob_id = g.blob_id
JOIN text_page p ON p.reading_id = o.reading_id AND p.blob_id = o.blob_id
WHERE g.gate = 'open';
