-- A file that a worker made, stored as <workspace_id>/<id>. The row stays when its output is
-- replaced, so that a download in flight ends well and the purge still finds the blob.
CREATE TABLE mailroom.output_blob (
  id uniqueidentifier NOT NULL CONSTRAINT output_blob_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  container nvarchar(63) NOT NULL,
  -- Null while the name is only reserved: the bytes may or may not have been written.
  size bigint NULL CONSTRAINT output_blob_size_check CHECK (size >= 0),
  sha256 nvarchar(64) NULL,
  content_type nvarchar(128) NULL,
  etag nvarchar(128) NULL,
  CONSTRAINT output_blob_in_document UNIQUE (workspace_id, document_id, id),
  CONSTRAINT output_blob_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id)
);
CREATE INDEX output_blob_by_name ON mailroom.output_blob (container, workspace_id, id);

ALTER TABLE mailroom.job_output ADD blob_id uniqueidentifier NULL, page_count int NULL;
ALTER TABLE mailroom.job_output DROP CONSTRAINT either_a_body_or_a_reason;
GO

ALTER TABLE mailroom.job_output ADD
  CONSTRAINT job_output_blob FOREIGN KEY (workspace_id, document_id, blob_id)
    REFERENCES mailroom.output_blob (workspace_id, document_id, id),
  CONSTRAINT one_result_or_a_reason CHECK (IIF(body IS NULL, 0, 1) + IIF(blob_id IS NULL, 0, 1)
    + IIF(page_count IS NULL, 0, 1) + IIF(skip_reason IS NULL, 0, 1) = 1);
CREATE INDEX job_output_of_document ON mailroom.job_output (document_id, workspace_id, blob_id);

CREATE TABLE mailroom.text_page (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  version_id uniqueidentifier NOT NULL,
  number int NOT NULL CONSTRAINT text_page_number_check CHECK (number > 0),
  source nvarchar(16) NOT NULL
    CONSTRAINT text_page_source_check CHECK (source IN ('embedded', 'ocr')),
  text nvarchar(max) NOT NULL,
  CONSTRAINT text_page_pkey PRIMARY KEY (version_id, number),
  CONSTRAINT text_page_version FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES mailroom.document_version (workspace_id, document_id, id)
);
CREATE INDEX text_page_of_document ON mailroom.text_page (document_id, workspace_id, version_id);

-- Only the current version is searched, so a document keeps the words of one version.
CREATE TABLE mailroom.text_word (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  version_id uniqueidentifier NOT NULL,
  word nvarchar(128) COLLATE Latin1_General_100_BIN2 NOT NULL,
  CONSTRAINT text_word_pkey PRIMARY KEY (document_id, word),
  CONSTRAINT text_word_version FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES mailroom.document_version (workspace_id, document_id, id)
);
CREATE INDEX text_word_lookup ON mailroom.text_word (workspace_id, word, document_id)
  INCLUDE (version_id);
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.output_blob,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.output_blob,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.text_page,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.text_page,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.text_word,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.text_word;
