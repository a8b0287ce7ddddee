-- After a restore, any delivery that was pending in the backup may have been sent since.
CREATE OR REPLACE FUNCTION hold_pending_deliveries(OUT total integer)
LANGUAGE plpgsql AS $$
DECLARE
  v_job job;
BEGIN
  total := 0;
  FOR v_job IN
    UPDATE job SET effect_started_at = coalesce(effect_started_at, now())
    WHERE id IN (SELECT job_id FROM delivery WHERE status = 'pending') RETURNING *
  LOOP
    PERFORM give_up_job(v_job);
    total := total + 1;
  END LOOP;
END $$;
