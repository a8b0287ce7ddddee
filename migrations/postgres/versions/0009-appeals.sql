-- The scan that an operator started after a false positive. Only its clean result lifts the mark.
ALTER TABLE blob ADD COLUMN appeal_job_id uuid;
