-- The delivery kind's on_abandon. A request that may have taken effect leaves it unknown, unless an
-- idempotent destination answered every request, and the last with an error.
CREATE OR REPLACE FUNCTION abandon_delivery(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_delivery_id uuid;
  v_is_unknown boolean;
BEGIN
  SELECT d.id, p_job.effect_started_at IS NOT NULL OR d.has_lasting_doubt
    OR (d.in_doubt_since IS NOT NULL AND (NOT t.idempotent OR coalesce(d.response_status, 0) < 500))
  INTO v_delivery_id, v_is_unknown
  FROM delivery d JOIN destination t ON t.id = d.destination_id
  WHERE d.job_id = p_job.id AND d.status = 'pending';

  IF NOT FOUND THEN
    -- A receipt has settled it, so nobody need look.
    UPDATE job SET resolved_at = now() WHERE id = p_job.id;
  ELSIF v_is_unknown THEN
    PERFORM set_delivery_status(v_delivery_id, 'unknown', p_job.last_error_category, NULL);
  ELSE
    PERFORM set_delivery_status(v_delivery_id, 'failed', p_job.last_error_category, 'worker');
    -- It was held back on purpose, so there is nothing to mend.
    UPDATE job SET resolved_at = now() WHERE id = p_job.id AND p_job.last_error_category IN
      ('content_blocked', 'destination_not_approved', 'destination_deleted');
  END IF;
END $$;
