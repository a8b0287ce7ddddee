-- The delivery-check kind's on_abandon. A lost read harms nothing, so it leaves no alert open.
CREATE OR REPLACE FUNCTION abandon_delivery_check(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE delivery_check SET job_id = NULL, observation = 'unavailable', observed_at = now()
  WHERE job_id = p_job.id;
  UPDATE job SET resolved_at = now() WHERE id = p_job.id;
END $$;
