-- Whatever reads extracted text finds it here, under each open version of its bytes.
CREATE OR REPLACE VIEW gated_text_page AS
SELECT p.workspace_id, p.document_id, g.id AS version_id, p.number, p.source, p.text
FROM text_page p JOIN gated_version g ON g.document_id = p.document_id AND g.blob_id = p.blob_id
WHERE g.gate = 'open';
