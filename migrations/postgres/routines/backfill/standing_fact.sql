-- The facts that were published about a version and still hold.
CREATE OR REPLACE VIEW standing_fact AS
SELECT g.workspace_id, g.document_id, v.blob_id, g.number, f.fact
FROM gated_version g
JOIN document_version v ON v.id = g.id
JOIN (VALUES
  ('document_version.clean'), ('document_version.blocked'), ('document_version.text_extracted')
) f (fact) ON
  (f.fact = 'document_version.clean' AND g.gate = 'open')
  OR (f.fact = 'document_version.blocked'
    AND g.security_status NOT IN ('pending', 'scanning', 'clean'))
  OR (f.fact = 'document_version.text_extracted' AND g.gate = 'open'
    AND (SELECT min(p.number) FROM text_page p WHERE p.blob_id = v.blob_id) IS NOT NULL);
