-- A sentence for people beside the reason, such as the limit that a file is over.
ALTER TABLE job_output ADD COLUMN skip_detail varchar(300);
