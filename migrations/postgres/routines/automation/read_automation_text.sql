-- The next parts of a text that is too long for begin_automation's answer. No row without the lease.
CREATE OR REPLACE FUNCTION read_automation_text(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_from integer
) RETURNS TABLE (reading_id uuid, part_count integer, number integer, source varchar, text text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  IF v_job.kind IS DISTINCT FROM 'automation' THEN RETURN; END IF;
  RETURN QUERY SELECT * FROM read_text(v_job.workspace_id, v_job.version_id, p_from);
END $$;

GRANT EXECUTE ON FUNCTION read_automation_text TO mailroom_automator;
