-- Allows an API replica some uploads, or names the limit that stands in the way. It hands out a tenth
-- of a second's worth at a time, so a low limit is exact and a high one is seldom asked about.
-- p_unused gives back what is left of the last allowance, and the rest are the default limits.
CREATE OR REPLACE FUNCTION allow_uploads(
  p_workspace_id uuid, p_unused integer,
  p_uploads_per_minute integer, p_stored_bytes bigint, p_backlog integer
) RETURNS TABLE (outcome text, uploads integer, free_bytes bigint, wait_seconds integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_rate integer;
  v_free_backlog bigint;
  v_paid_until timestamptz;
  v_credit_seconds numeric;
BEGIN
  PERFORM enter_workspace(p_workspace_id), commit_lazily();
  SELECT coalesce(uploads_per_minute, p_uploads_per_minute),
    coalesce(stored_bytes, p_stored_bytes) - used_bytes, coalesce(backlog, p_backlog) - used_backlog
  INTO v_rate, free_bytes, v_free_backlog FROM workspace_usage WHERE workspace_id = p_workspace_id;
  IF NOT FOUND THEN RETURN; END IF;

  INSERT INTO upload_rate AS r (workspace_id, paid_until) VALUES (p_workspace_id, now())
  ON CONFLICT (workspace_id) DO UPDATE
  SET paid_until = greatest(r.paid_until - make_interval(secs => 60.0 * p_unused / v_rate), now())
  RETURNING paid_until INTO v_paid_until;
  v_credit_seconds := 60 - extract(epoch FROM v_paid_until - clock_timestamp());
  uploads := 0;

  IF free_bytes < 1 THEN
    outcome := 'stored_bytes';
  ELSIF v_free_backlog < 1 THEN
    outcome := 'backlog';
  ELSIF v_credit_seconds * v_rate < 60 THEN
    outcome := 'upload_rate';
    wait_seconds := ceil(60.0 / v_rate - v_credit_seconds);
  ELSE
    outcome := 'allowed';
    uploads := least(greatest(1, v_rate / 600), floor(v_credit_seconds * v_rate / 60), v_free_backlog);
    UPDATE upload_rate SET paid_until = v_paid_until + make_interval(secs => 60.0 * uploads / v_rate)
    WHERE workspace_id = p_workspace_id;
  END IF;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION allow_uploads TO mailroom_api;
