CREATE ROLE mailroom_text_worker; -- open extracted text, and complete with an output
CREATE ROLE mailroom_extractor;   -- open clean content, and complete with its text
GO

ALTER TABLE mailroom.job_kind ADD
  -- What its jobs leave for a version. Null for a kind that settles through routines of its own.
  output nvarchar(16) NULL
    CONSTRAINT job_kind_output_check CHECK (output IN ('json', 'file', 'text')),
  -- As the replica that started last declared it.
  handler_revision int NULL;

-- False for a backfill, and for every job that follows from one.
ALTER TABLE mailroom.job ADD fires_rules bit NOT NULL DEFAULT 1;
