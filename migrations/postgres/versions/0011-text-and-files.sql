-- A file that a worker made, stored as <workspace_id>/<id>. The row stays when its output is
-- replaced, so that a download in flight ends well and the purge still finds the blob.
CREATE TABLE output_blob (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  container varchar(63) NOT NULL,
  -- Null while the name is only reserved: the bytes may or may not have been written.
  size bigint CHECK (size >= 0),
  sha256 varchar(64),
  content_type varchar(128),
  etag varchar(128),
  UNIQUE (workspace_id, document_id, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);
CREATE INDEX output_blob_by_name ON output_blob (container, workspace_id, id);

ALTER TABLE job_output
  ADD COLUMN blob_id uuid,
  ADD COLUMN page_count integer,
  ADD FOREIGN KEY (workspace_id, document_id, blob_id)
    REFERENCES output_blob (workspace_id, document_id, id),
  DROP CONSTRAINT either_a_body_or_a_reason,
  ADD CONSTRAINT one_result_or_a_reason
    CHECK (num_nonnulls(body, blob_id, page_count, skip_reason) = 1);
CREATE INDEX job_output_of_document ON job_output (document_id, workspace_id, blob_id);

CREATE TABLE text_page (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  version_id uuid NOT NULL,
  number integer NOT NULL CHECK (number > 0),
  source varchar(16) NOT NULL CHECK (source IN ('embedded', 'ocr')),
  text text NOT NULL,
  PRIMARY KEY (version_id, number),
  FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES document_version (workspace_id, document_id, id)
);
CREATE INDEX text_page_of_document ON text_page (document_id, workspace_id, version_id);

-- Only the current version is searched, so a document keeps the words of one version.
CREATE TABLE text_word (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  version_id uuid NOT NULL,
  word varchar(64) COLLATE "C" NOT NULL,
  PRIMARY KEY (document_id, word),
  FOREIGN KEY (workspace_id, document_id, version_id)
    REFERENCES document_version (workspace_id, document_id, id)
);
CREATE INDEX text_word_lookup ON text_word (workspace_id, word, document_id);

DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY['output_blob', 'text_page', 'text_word'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table);
  END LOOP;
END $$;
