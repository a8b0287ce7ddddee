-- Times that appear in a cursor keep milliseconds only, so that they survive a trip through JSON.
CREATE TABLE document (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  external_id varchar(255),
  name varchar(255) NOT NULL,
  classification varchar(16) NOT NULL DEFAULT 'Internal'
    CHECK (classification IN ('Public', 'Internal', 'Confidential', 'Restricted')),
  -- JSON kept as text: jsonb cannot hold \u0000, and reorders keys.
  fields text NOT NULL,
  revision integer NOT NULL DEFAULT 1,
  current_version integer NOT NULL DEFAULT 1,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  deleted_at timestamptz(3),
  UNIQUE (workspace_id, id)
);
CREATE INDEX document_newest ON document (workspace_id, created_at, id);
-- Not led by workspace_id. A foreign key check that is planned while the table is small would
-- settle on such an index, and then walk the whole workspace for every insert.
CREATE INDEX document_updated ON document (updated_at, workspace_id);
CREATE INDEX document_external_id ON document (workspace_id, external_id)
  WHERE external_id IS NOT NULL;

CREATE TABLE document_tag (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  tag varchar(100) COLLATE "C" NOT NULL,
  position integer NOT NULL,
  PRIMARY KEY (document_id, tag),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);
CREATE INDEX document_tag_lookup ON document_tag (workspace_id, tag, document_id);

CREATE TABLE name_word (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  word varchar(64) COLLATE "C" NOT NULL,
  PRIMARY KEY (document_id, word),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);
CREATE INDEX name_word_lookup ON name_word (workspace_id, word, document_id);

-- Stored under the name <workspace_id>/<id>, so a row cannot point into another workspace.
CREATE TABLE blob (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  size bigint NOT NULL CHECK (size >= 0),
  sha256 varchar(64) NOT NULL,
  content_type varchar(128) NOT NULL,
  -- Set only by the scanner, from the stream whose size and digest it checked.
  scanned_etag varchar(128),
  found_malicious_at timestamptz(3),
  UNIQUE (workspace_id, document_id, id),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);

CREATE TABLE document_version (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  number integer NOT NULL,
  origin varchar(16) NOT NULL CHECK (origin IN ('upload', 'rescan')),
  blob_id uuid NOT NULL,
  -- The name that a later upload came with. The first one's name is the document's.
  file_name varchar(255),
  -- The job holds the foreign key: one in each direction would need deferred checks.
  job_id uuid NOT NULL,
  security_status varchar(16) NOT NULL DEFAULT 'pending' CHECK (security_status IN
    ('pending', 'scanning', 'clean', 'malicious', 'unscannable', 'failed', 'timed_out')),
  reason varchar(64),
  signature varchar(200),
  engine_name varchar(64),
  engine_version varchar(64),
  signature_version varchar(64),
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  scanned_at timestamptz(3),
  UNIQUE (document_id, number),
  UNIQUE (workspace_id, document_id, id),
  FOREIGN KEY (workspace_id, document_id, blob_id) REFERENCES blob (workspace_id, document_id, id),
  CONSTRAINT a_verdict_names_its_engine
    CHECK (security_status NOT IN ('clean', 'malicious', 'unscannable') OR engine_name IS NOT NULL),
  CONSTRAINT only_a_blocked_version_has_a_reason
    CHECK ((security_status IN ('pending', 'scanning', 'clean')) = (reason IS NULL))
);

-- A trigger, so that the rule binds the owner and every later routine too.
CREATE FUNCTION guard_document_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD.security_status NOT IN ('pending', 'scanning') THEN
    RAISE EXCEPTION 'A verdict is written once. Rescan the document instead.';
  END IF;
  IF (NEW.id, NEW.document_id, NEW.number, NEW.blob_id, NEW.job_id)
    <> (OLD.id, OLD.document_id, OLD.number, OLD.blob_id, OLD.job_id) THEN
    RAISE EXCEPTION 'A version keeps its identity, its bytes and its job.';
  END IF;
  IF NEW.security_status = 'pending' OR (OLD.security_status = 'pending'
    AND NEW.security_status IN ('clean', 'malicious', 'unscannable')) THEN
    RAISE EXCEPTION 'A version goes from pending to scanning, and only then to a verdict.';
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER guard_document_version BEFORE UPDATE ON document_version
  FOR EACH ROW EXECUTE FUNCTION guard_document_version();

CREATE TABLE idempotency_key (
  workspace_id uuid NOT NULL,
  -- A digest of the route and the client's key.
  key_hash varchar(64) NOT NULL,
  document_id uuid NOT NULL,
  -- Of the uploaded bytes. A rescan has none.
  sha256 varchar(64),
  PRIMARY KEY (workspace_id, key_hash),
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);
CREATE INDEX idempotency_key_document ON idempotency_key (document_id);
