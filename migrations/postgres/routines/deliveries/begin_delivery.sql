-- Commits, before the first byte is written, that a request may arrive. For a destination that is
-- not idempotent this is the job's effect, so the job cannot run again by itself.
CREATE OR REPLACE FUNCTION begin_delivery(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_revision integer, OUT begun boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_idempotent boolean;
BEGIN
  UPDATE delivery d SET url = t.url, response_status = NULL, updated_at = now(),
    in_doubt_since = coalesce(d.in_doubt_since, v_job.attempts),
    -- The request before this one was never answered.
    has_lasting_doubt = d.has_lasting_doubt
      OR (d.in_doubt_since < v_job.attempts AND d.response_status IS NULL) IS TRUE
  FROM destination t
  WHERE d.job_id = v_job.id AND d.status = 'pending'
    AND t.id = d.destination_id AND t.revision = p_revision
    AND NOT EXISTS (SELECT FROM barred_delivery b WHERE b.id = d.id)
  RETURNING t.idempotent INTO v_idempotent;
  begun := FOUND;

  UPDATE job SET effect_started_at = coalesce(effect_started_at, now())
  WHERE id = v_job.id AND NOT v_idempotent;
END $$;

GRANT EXECUTE ON FUNCTION begin_delivery TO mailroom_deliverer;
