CREATE OR REPLACE VIEW searchable_word AS
SELECT workspace_id, word, document_id FROM name_word;

GRANT SELECT ON searchable_word TO mailroom_api;
