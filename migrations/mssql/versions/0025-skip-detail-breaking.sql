-- A sentence for people beside the reason, such as the limit that a file is over.
ALTER TABLE mailroom.job_output ADD skip_detail nvarchar(300) NULL;
