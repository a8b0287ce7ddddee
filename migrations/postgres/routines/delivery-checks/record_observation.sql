-- Ends a check with what it saw, which never changes the delivery's status. What was read from a
-- destination that has changed meanwhile counts for nothing.
CREATE OR REPLACE FUNCTION record_observation(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_observation text, OUT held boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;

  UPDATE delivery_check c SET job_id = NULL, observed_at = now(),
    observation = CASE t.revision WHEN c.destination_revision THEN p_observation
      ELSE 'destination_changed' END,
    in_background = c.in_background AND t.revision = c.destination_revision
      AND p_observation IN ('absent', 'unavailable')
  FROM delivery d JOIN destination t ON t.id = d.destination_id
  WHERE c.job_id = v_job.id AND d.id = c.delivery_id;
  PERFORM finish_job(v_job, 'succeeded');
END $$;

GRANT EXECUTE ON FUNCTION record_observation TO mailroom_deliverer;
