-- The worker's only read of a document, made under the document's lock. No row without the lease.
CREATE OR REPLACE FUNCTION begin_automation(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (
  fact text, occurred_at timestamptz, remainder text, subject text, revision integer, digest text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  -- The same login holds leases on deliveries, which give no right to a document.
  IF v_job.kind IS DISTINCT FROM 'automation' THEN RETURN; END IF;

  RETURN QUERY SELECT v_job.event_type::text, v_job.created_at, v_job.remainder, s.*
  FROM automation_subject(v_job) s;
END $$;

GRANT EXECUTE ON FUNCTION begin_automation TO mailroom_automator;
