-- A text is stored in parts of a few thousand characters, under the id of the reading that made it.
-- It is a draft until an output names that reading. `migrate` cuts and indexes what is already stored.
ALTER SECURITY POLICY mailroom.tenancy
  DROP FILTER PREDICATE ON mailroom.text_word, DROP BLOCK PREDICATE ON mailroom.text_word,
  DROP FILTER PREDICATE ON mailroom.name_word, DROP BLOCK PREDICATE ON mailroom.name_word;
GO

DROP TABLE mailroom.text_word;
DROP TABLE mailroom.name_word;

ALTER TABLE mailroom.job_output ADD reading_id uniqueidentifier NULL, part_count int NULL;
ALTER TABLE mailroom.text_page DROP CONSTRAINT text_page_pkey;
ALTER TABLE mailroom.text_page ADD
  reading_id uniqueidentifier NULL,
  part int NULL,
  -- Folded and in order, with a space on each side.
  words nvarchar(max) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT N'';
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';
UPDATE mailroom.job_output SET reading_id = blob_id WHERE page_count IS NOT NULL AND while_blocked = 0;
UPDATE mailroom.text_page SET reading_id = blob_id, part = number;
EXEC sys.sp_set_session_context N'mailroom.background', N'off';
ALTER TABLE mailroom.text_page ALTER COLUMN reading_id uniqueidentifier NOT NULL;
ALTER TABLE mailroom.text_page ALTER COLUMN part int NOT NULL;
GO

ALTER TABLE mailroom.text_page ADD CONSTRAINT text_page_pkey PRIMARY KEY (reading_id, part, workspace_id);

-- A row for each word of each part. It only proposes documents: `words` decides.
CREATE TABLE mailroom.text_index (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  reading_id uniqueidentifier NOT NULL,
  part int NOT NULL,
  word nvarchar(128) COLLATE Latin1_General_100_BIN2 NOT NULL,
  CONSTRAINT text_index_pkey PRIMARY KEY (reading_id, part, workspace_id, word),
  CONSTRAINT text_index_part FOREIGN KEY (reading_id, part, workspace_id)
    REFERENCES mailroom.text_page (reading_id, part, workspace_id) ON DELETE CASCADE
);
CREATE INDEX text_index_lookup ON mailroom.text_index (workspace_id, word, reading_id)
  INCLUDE (document_id);

-- No index serves "any part of a name", so a search reads the workspace's rows of this narrow table.
CREATE TABLE mailroom.name_index (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL CONSTRAINT name_index_pkey PRIMARY KEY,
  words nvarchar(max) COLLATE Latin1_General_100_BIN2 NOT NULL,
  CONSTRAINT name_index_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id)
);
CREATE INDEX name_index_lookup ON mailroom.name_index (workspace_id, document_id) INCLUDE (words);
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.text_index,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.text_index,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.name_index,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.name_index;
