-- Whatever reads extracted text finds it here, and only while its version's gate is open.
CREATE OR REPLACE VIEW gated_text_page AS
SELECT p.workspace_id, p.document_id, p.version_id, p.number, p.source, p.text
FROM text_page p JOIN gated_version g ON g.id = p.version_id
WHERE g.gate = 'open';
