CREATE OR ALTER VIEW mailroom.tagged_document AS
SELECT workspace_id, tag, document_id FROM mailroom.document_tag;
GO

GRANT SELECT ON mailroom.tagged_document TO mailroom_api;
