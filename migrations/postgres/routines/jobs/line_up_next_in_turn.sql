-- While more jobs have fallen due than one call lines up, this lines up the one whose turn is next, so
-- that one lane's crowd delays no other. It passes over jobs that are not due, so it is for then alone.
CREATE OR REPLACE FUNCTION line_up_next_in_turn(
  p_kind text, p_low_priority boolean, p_after_workspace_id uuid, p_after_lane uuid
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
  v_job record;
BEGIN
  SELECT workspace_id, id INTO v_job FROM job
  WHERE kind = p_kind AND set_aside AND low_priority = p_low_priority AND status = 'queued'
    AND due_at <= v_now AND (workspace_id, lane) > (p_after_workspace_id, p_after_lane)
  ORDER BY workspace_id, lane, due_at LIMIT 1;
  IF FOUND THEN PERFORM line_up_job(v_job.workspace_id, v_job.id); END IF;
END $$;
