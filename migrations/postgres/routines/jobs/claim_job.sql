-- The claim order. A message only names a job; everything is decided from the locked row.
CREATE OR REPLACE FUNCTION claim_job(
  p_kind text, p_workspace_id uuid, p_job_id uuid, p_event_id uuid, p_event_type text,
  p_lease_seconds integer, p_alone boolean,
  OUT outcome text, OUT lease_token uuid, OUT attempt integer, OUT correlation_id uuid,
  OUT wait_seconds integer
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_kind job_kind := own_job_kind(p_kind);
  v_job job := lock_job(p_workspace_id, p_job_id);
  v_now timestamptz := clock_timestamp();
  v_deleted boolean := EXISTS (
    SELECT FROM workspace_summary WHERE id = p_workspace_id AND state = 'deleted');
BEGIN
  -- A deleted workspace's jobs are erased while their messages may still be on the queue.
  IF v_job.id IS NULL AND v_deleted THEN
    correlation_id := p_job_id;
    outcome := 'finished';
    RETURN;
  END IF;

  IF v_job.id IS NULL OR (v_job.kind, v_job.event_id, v_job.event_type::text)
    IS DISTINCT FROM (v_kind.kind, p_event_id, p_event_type) THEN
    outcome := 'poison';
    RETURN;
  END IF;
  correlation_id := v_job.correlation_id;

  IF v_job.status NOT IN ('queued', 'running') THEN
    PERFORM close_wake_up(v_job);
    outcome := 'finished';

  ELSIF v_deleted AND v_job.event_type <> 'workspace.deleted' THEN
    PERFORM abandon_job(v_job, 'cancelled');
    outcome := 'finished';

  ELSIF v_job.lease_until > v_now THEN
    wait_seconds := ceil(extract(epoch FROM v_job.lease_until - v_now));
    outcome := 'leased_elsewhere';

  ELSIF v_job.due_at > v_now OR v_kind.state <> 'enabled' OR is_at_cap(p_workspace_id, p_kind) THEN
    PERFORM requeue_job(note_expired_lease(v_job));
    outcome := 'not_now';

  ELSIF v_job.attempts >= v_job.max_attempts OR v_job.effect_started_at IS NOT NULL THEN
    PERFORM give_up_job(note_expired_lease(v_job));
    outcome := 'given_up';

  ELSIF (v_job.status = 'running' OR v_job.unanswered) AND p_alone IS NOT TRUE THEN
    outcome := 'run_alone';

  ELSIF NOT take_sole_lease(v_job) THEN
    v_job.due_at := v_now + interval '1 second';
    PERFORM requeue_job(note_expired_lease(v_job));
    outcome := 'not_now';

  ELSE
    v_job := note_expired_lease(v_job);
    lease_token := gen_random_uuid();
    attempt := v_job.attempts + 1;
    UPDATE job SET status = 'running', attempts = attempt, started_at = v_now,
      lease_token = claim_job.lease_token,
      lease_until = v_now + make_interval(secs => p_lease_seconds),
      last_error_category = v_job.last_error_category,
      last_error_detail = v_job.last_error_detail
    WHERE id = v_job.id;
    PERFORM close_wake_up(v_job);
    outcome := 'claimed';
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION claim_job TO mailroom_worker;
