-- Takes back begin_effect, so that the job may run again. A kind's own routine calls it under the
-- lease, and only on proof that the effect was refused.
CREATE OR ALTER PROCEDURE mailroom.retract_effect @p_job_id uniqueidentifier AS
BEGIN
  UPDATE mailroom.job SET effect_started_at = NULL WHERE id = @p_job_id;
END;
