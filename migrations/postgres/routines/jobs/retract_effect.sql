-- Takes back begin_effect, so that the job may run again. A kind's own routine calls it under the
-- lease, and only on proof that the effect was refused.
CREATE OR REPLACE FUNCTION retract_effect(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE job SET effect_started_at = NULL WHERE id = p_job.id;
END $$;
