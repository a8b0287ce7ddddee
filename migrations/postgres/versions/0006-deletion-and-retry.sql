-- The routine that makes a job's successor, for a kind whose retry is more than the same job again.
ALTER TABLE job_kind ADD COLUMN on_retry varchar(63);

DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'mailroom_purger') THEN
    CREATE ROLE mailroom_purger NOLOGIN; -- learn a deleted document's blobs, and erase its rows
  END IF;
END $$;
