-- Lines up the 64 jobs of a kind that fell due first, and says whether that may have left some behind.
CREATE OR REPLACE FUNCTION line_up_due_jobs(p_kind text, OUT behind boolean)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
  v_jobs job[];
  v_job job;
BEGIN
  -- Read whole before the scope changes.
  v_jobs := ARRAY(
    SELECT j FROM job j WHERE kind = p_kind AND status = 'queued' AND set_aside AND due_at <= v_now
    ORDER BY due_at LIMIT 64);
  FOREACH v_job IN ARRAY v_jobs LOOP
    PERFORM line_up_job(v_job.workspace_id, v_job.id);
  END LOOP;
  behind := cardinality(v_jobs) = 64;
END $$;
