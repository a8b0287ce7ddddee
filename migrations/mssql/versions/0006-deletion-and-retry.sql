-- The routine that makes a job's successor, for a kind whose retry is more than the same job again.
ALTER TABLE mailroom.job_kind ADD on_retry nvarchar(63) NULL;

CREATE ROLE mailroom_purger; -- learn a deleted document's blobs, and erase its rows
