-- The words of a name, and those of the current version's text while its gate is open. The gate is
-- outside the union, so that a search can go into either table by its indexes.
CREATE OR REPLACE VIEW searchable_word AS
SELECT w.workspace_id, w.word, w.document_id
FROM (
  SELECT workspace_id, word, document_id, CAST(NULL AS uuid) AS version_id FROM name_word
  UNION ALL
  SELECT workspace_id, word, document_id, version_id FROM text_word
) w
WHERE w.version_id IS NULL OR w.version_id = (
  SELECT g.id FROM document d
  JOIN gated_version g ON g.document_id = d.id AND g.number = d.current_version
  WHERE d.id = w.document_id AND g.gate = 'open');

GRANT SELECT ON searchable_word TO mailroom_api;
