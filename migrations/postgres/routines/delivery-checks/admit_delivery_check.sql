-- The one admission, for manual and background checks. The cooldown and the budget commit with the
-- job, so a crash spends them and no read can come before them.
CREATE OR REPLACE FUNCTION admit_delivery_check(
  p_workspace_id uuid, p_delivery_id uuid, p_correlation_id uuid, p_in_background boolean,
  OUT outcome text, OUT wait_seconds integer
)
LANGUAGE plpgsql AS $$
DECLARE
  v_delivery delivery := lock_delivery(p_workspace_id, p_delivery_id);
  v_check delivery_check;
  v_job_id uuid := gen_random_uuid();
  v_now timestamptz := clock_timestamp();
BEGIN
  outcome := prepare_delivery_check(p_delivery_id);
  IF outcome IS NOT NULL THEN RETURN; END IF;
  SELECT * INTO v_check FROM delivery_check WHERE delivery_id = p_delivery_id;

  IF p_in_background AND NOT (v_check.in_background AND v_check.background_due_at <= v_now) THEN
    outcome := 'not_due';

  ELSIF v_check.cooldown_until > v_now THEN
    wait_seconds := ceil(extract(epoch FROM v_check.cooldown_until - v_now));
    outcome := 'cooling_down';

  ELSIF v_check.job_id IS NOT NULL THEN
    outcome := 'under_way';

  ELSE
    PERFORM enqueue_job(p_workspace_id, v_job_id, 'delivery-check', 'delivery.check_admitted',
      v_delivery.document_id, v_delivery.version_id,
      coalesce(p_correlation_id, (SELECT correlation_id FROM job WHERE id = v_delivery.job_id)), NULL);
    UPDATE delivery_check SET job_id = v_job_id, cooldown_until = v_now + interval '60 seconds'
    WHERE delivery_id = p_delivery_id;
    UPDATE delivery_check SET background_checks = background_checks + 1,
      in_background = background_checks + 1 < 3,
      background_due_at = v_now + make_interval(
        secs => CASE background_checks WHEN 0 THEN 300 ELSE 900 END + random() * 30)
    WHERE delivery_id = p_delivery_id AND p_in_background;
    outcome := 'admitted';
  END IF;
END $$;
