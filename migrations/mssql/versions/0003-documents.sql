-- Times that appear in a cursor keep milliseconds only, so that they survive a trip through JSON.
-- Users' text that is searched has a binary collation: the default would ignore its case.
CREATE TABLE mailroom.document (
  id uniqueidentifier NOT NULL CONSTRAINT document_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT document_workspace REFERENCES mailroom.workspace (id),
  external_id nvarchar(510) COLLATE Latin1_General_100_BIN2 NULL,
  name nvarchar(510) NOT NULL,
  classification nvarchar(16) NOT NULL DEFAULT 'Internal'
    CONSTRAINT document_classification_check
      CHECK (classification IN ('Public', 'Internal', 'Confidential', 'Restricted')),
  fields nvarchar(max) NOT NULL,
  revision int NOT NULL DEFAULT 1,
  current_version int NOT NULL DEFAULT 1,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  updated_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  deleted_at datetime2(3) NULL,
  CONSTRAINT document_in_workspace UNIQUE (workspace_id, id)
);
CREATE INDEX document_newest ON mailroom.document (workspace_id, created_at, id);
CREATE INDEX document_updated ON mailroom.document (workspace_id, updated_at);
CREATE INDEX document_external_id ON mailroom.document (workspace_id, external_id)
  WHERE external_id IS NOT NULL;

CREATE TABLE mailroom.document_tag (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  tag nvarchar(200) COLLATE Latin1_General_100_BIN2 NOT NULL,
  position int NOT NULL,
  CONSTRAINT document_tag_pkey PRIMARY KEY (document_id, tag),
  CONSTRAINT document_tag_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id)
);
CREATE INDEX document_tag_lookup ON mailroom.document_tag (workspace_id, tag, document_id);

CREATE TABLE mailroom.name_word (
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  word nvarchar(128) COLLATE Latin1_General_100_BIN2 NOT NULL,
  CONSTRAINT name_word_pkey PRIMARY KEY (document_id, word),
  CONSTRAINT name_word_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id)
);
CREATE INDEX name_word_lookup ON mailroom.name_word (workspace_id, word, document_id);

-- Stored under the name <workspace_id>/<id>, so a row cannot point into another workspace.
CREATE TABLE mailroom.blob (
  id uniqueidentifier NOT NULL CONSTRAINT blob_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  size bigint NOT NULL CONSTRAINT blob_size_check CHECK (size >= 0),
  sha256 nvarchar(64) NOT NULL,
  content_type nvarchar(128) NOT NULL,
  -- Set only by the scanner, from the stream whose size and digest it checked.
  scanned_etag nvarchar(128) NULL,
  found_malicious_at datetime2(3) NULL,
  CONSTRAINT blob_in_document UNIQUE (workspace_id, document_id, id),
  CONSTRAINT blob_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id)
);

CREATE TABLE mailroom.document_version (
  id uniqueidentifier NOT NULL CONSTRAINT document_version_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL,
  document_id uniqueidentifier NOT NULL,
  number int NOT NULL,
  origin nvarchar(16) NOT NULL
    CONSTRAINT document_version_origin_check CHECK (origin IN ('upload', 'rescan')),
  blob_id uniqueidentifier NOT NULL,
  -- The name that a later upload came with. The first one's name is the document's.
  file_name nvarchar(510) NULL,
  -- The job holds the foreign key: one in each direction would need deferred checks.
  job_id uniqueidentifier NOT NULL,
  security_status nvarchar(16) NOT NULL DEFAULT 'pending'
    CONSTRAINT document_version_security_status_check CHECK (security_status IN
      ('pending', 'scanning', 'clean', 'malicious', 'unscannable', 'failed', 'timed_out')),
  reason nvarchar(64) NULL,
  signature nvarchar(400) NULL,
  engine_name nvarchar(64) NULL,
  engine_version nvarchar(64) NULL,
  signature_version nvarchar(64) NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  scanned_at datetime2(3) NULL,
  CONSTRAINT document_version_number UNIQUE (document_id, number),
  CONSTRAINT document_version_in_document UNIQUE (workspace_id, document_id, id),
  CONSTRAINT document_version_blob FOREIGN KEY (workspace_id, document_id, blob_id)
    REFERENCES mailroom.blob (workspace_id, document_id, id),
  CONSTRAINT a_verdict_names_its_engine
    CHECK (security_status NOT IN ('clean', 'malicious', 'unscannable') OR engine_name IS NOT NULL),
  CONSTRAINT only_a_blocked_version_has_a_reason
    CHECK (IIF(security_status IN ('pending', 'scanning', 'clean'), 1, 0) = IIF(reason IS NULL, 1, 0))
);

CREATE TABLE mailroom.idempotency_key (
  workspace_id uniqueidentifier NOT NULL,
  -- A digest of the route and the client's key.
  key_hash nvarchar(64) NOT NULL,
  document_id uniqueidentifier NOT NULL,
  -- Of the uploaded bytes. A rescan has none.
  sha256 nvarchar(64) NULL,
  CONSTRAINT idempotency_key_pkey PRIMARY KEY (workspace_id, key_hash),
  CONSTRAINT idempotency_key_of_document
    FOREIGN KEY (workspace_id, document_id) REFERENCES mailroom.document (workspace_id, id)
);
CREATE INDEX idempotency_key_document ON mailroom.idempotency_key (document_id);
GO

-- A trigger, so that the rule binds the owner and every later routine too.
CREATE TRIGGER mailroom.guard_document_version ON mailroom.document_version AFTER UPDATE AS
BEGIN
  SET NOCOUNT ON;
  IF EXISTS (SELECT 1 FROM deleted WHERE security_status NOT IN ('pending', 'scanning'))
    THROW 50000, 'A verdict is written once. Rescan the document instead.', 1;

  IF EXISTS (
    SELECT id, document_id, number, blob_id, job_id FROM inserted
    EXCEPT SELECT id, document_id, number, blob_id, job_id FROM deleted)
    THROW 50000, 'A version keeps its identity, its bytes and its job.', 1;

  IF EXISTS (
    SELECT 1 FROM inserted i JOIN deleted d ON d.id = i.id
    WHERE i.security_status = 'pending' OR (d.security_status = 'pending'
      AND i.security_status IN ('clean', 'malicious', 'unscannable')))
    THROW 50000, 'A version goes from pending to scanning, and only then to a verdict.', 1;
END;
