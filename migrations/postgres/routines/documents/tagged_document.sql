CREATE OR REPLACE VIEW tagged_document AS
SELECT workspace_id, tag, document_id FROM document_tag;

GRANT SELECT ON tagged_document TO mailroom_api;
