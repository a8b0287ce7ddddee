-- After a restore, a grant that was issued in the backup may have been revoked or used since, and
-- one that was claimed may have been published.
CREATE OR REPLACE FUNCTION end_open_reports(OUT total integer)
LANGUAGE plpgsql AS $$
DECLARE
  v_grant capability_grant;
  v_job job;
BEGIN
  total := 0;
  FOR v_grant IN
    SELECT * FROM capability_grant
    WHERE status IN ('Issued', 'Claimed') AND operation = 'report.generate'
  LOOP
    PERFORM move_grant(v_grant.id, 'Issued', 'Expired', 'restored', NULL);
    UPDATE job SET effect_started_at =
      CASE v_grant.status WHEN 'Claimed' THEN coalesce(effect_started_at, now()) END
    WHERE id = v_grant.job_id AND status IN ('queued', 'running') RETURNING * INTO v_job;
    IF FOUND THEN PERFORM abandon_job(v_job, 'cancelled'); END IF;
    total := total + 1;
  END LOOP;
END $$;
