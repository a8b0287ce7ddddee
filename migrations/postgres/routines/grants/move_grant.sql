-- A grant's every transition, as one compare-and-set. It does nothing unless the grant is in p_from.
-- An issued grant whose time is up expires, whatever was asked, so of a claim, a revocation and the
-- clock just one wins. A claim names the grant's one execution.
CREATE OR REPLACE FUNCTION move_grant(
  p_grant_id uuid, p_from text, p_to text, p_reason text, p_actor text
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_expired boolean;
BEGIN
  PERFORM FROM capability_grant WHERE id = p_grant_id FOR NO KEY UPDATE;
  -- The clock is read once the lock is held.
  SELECT status = 'Issued' AND expires_at <= clock_timestamp() INTO v_expired
  FROM capability_grant WHERE id = p_grant_id AND status = p_from;
  IF NOT FOUND THEN RETURN; END IF;
  IF v_expired THEN
    p_to := 'Expired';
    p_reason := 'grant_expired';
  END IF;

  UPDATE capability_grant SET status = p_to, reason = p_reason, state_version = state_version + 1,
    execution_id = CASE p_to WHEN 'Claimed' THEN gen_random_uuid() ELSE execution_id END,
    updated_at = now()
  WHERE id = p_grant_id;
  PERFORM note_grant_event(p_grant_id, p_to, p_reason, p_actor);
  PERFORM append_job_event(j, 'grant.status_changed', p_grant_id, p_to, p_reason)
  FROM capability_grant g JOIN job j ON j.id = g.job_id WHERE g.id = p_grant_id;
END $$;
