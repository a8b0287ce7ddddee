-- The scan that an operator started after a false positive. Only its clean result lifts the mark.
ALTER TABLE mailroom.blob ADD appeal_job_id uniqueidentifier NULL;
