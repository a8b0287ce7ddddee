DO $$
DECLARE
  v_role text;
BEGIN
  FOREACH v_role IN ARRAY ARRAY[
    'mailroom_text_worker', -- open extracted text, and complete with an output
    'mailroom_extractor'    -- open clean content, and complete with its text
  ] LOOP
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = v_role) THEN
      EXECUTE format('CREATE ROLE %I NOLOGIN', v_role);
    END IF;
  END LOOP;
END $$;

ALTER TABLE job_kind
  -- What its jobs leave for a version. Null for a kind that settles through routines of its own.
  ADD COLUMN output varchar(16) CHECK (output IN ('json', 'file', 'text')),
  -- As the replica that started last declared it.
  ADD COLUMN handler_revision integer;

-- False for a backfill, and for every job that follows from one.
ALTER TABLE job ADD COLUMN fires_rules boolean NOT NULL DEFAULT true;

-- Their files make them again, with another signature.
DROP FUNCTION IF EXISTS register_job_kind, open_clean_content;
