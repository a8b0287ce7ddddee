CREATE OR ALTER VIEW mailroom.searchable_word AS
SELECT workspace_id, word, document_id FROM mailroom.name_word;
GO

GRANT SELECT ON mailroom.searchable_word TO mailroom_api;
