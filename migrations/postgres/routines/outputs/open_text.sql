-- A row for each page of the job's version, or one with no number if the gate gives none. No row
-- without the lease.
CREATE OR REPLACE FUNCTION open_text(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (gate text, number integer, source varchar, text text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT g.gate, p.number, p.source, p.text
  FROM job j
  LEFT JOIN gated_version g ON g.id = j.version_id
  LEFT JOIN gated_text_page p ON p.version_id = j.version_id
  WHERE j.id = v_job.id
  ORDER BY p.number;
END $$;

GRANT EXECUTE ON FUNCTION open_text TO mailroom_text_worker;
