-- The words of a name, and those of the current bytes' text while a version of them is open. The gate
-- is outside the union, so that a search can go into either table by its indexes.
CREATE OR ALTER VIEW mailroom.searchable_word AS
SELECT w.workspace_id, w.word, w.document_id
FROM (
  SELECT workspace_id, word, document_id, CAST(NULL AS uniqueidentifier) AS blob_id FROM mailroom.name_word
  UNION ALL
  SELECT workspace_id, word, document_id, blob_id FROM mailroom.text_word
) w
WHERE w.blob_id IS NULL OR w.blob_id = (
  SELECT v.blob_id FROM mailroom.document d
  JOIN mailroom.document_version v ON v.document_id = d.id AND v.number = d.current_version
  WHERE d.id = w.document_id AND EXISTS (
    SELECT 1 FROM mailroom.gated_version g
    WHERE g.document_id = d.id AND g.blob_id = v.blob_id AND g.gate = 'open'));
GO

GRANT SELECT ON mailroom.searchable_word TO mailroom_api;
