-- The facts that were published about a version and still hold.
CREATE OR ALTER VIEW mailroom.standing_fact AS
SELECT g.workspace_id, g.document_id, v.blob_id, g.number, f.fact
FROM mailroom.gated_version g
JOIN mailroom.document_version v ON v.id = g.id
JOIN (VALUES
  (N'document_version.clean'), (N'document_version.blocked'), (N'document_version.text_extracted')
) f (fact) ON
  (f.fact = 'document_version.clean' AND g.gate = 'open')
  OR (f.fact = 'document_version.blocked'
    AND g.security_status NOT IN ('pending', 'scanning', 'clean'))
  OR (f.fact = 'document_version.text_extracted' AND g.gate = 'open'
    AND EXISTS (SELECT 1 FROM mailroom.text_page p WHERE p.blob_id = v.blob_id));
