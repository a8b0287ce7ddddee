-- The way in for a worker that is awake: it claims the next p_count jobs of its kind, with a row for
-- each, or one without a job if there is none. The worker keeps the turn, so replicas share no row.
-- p_low_priority says when such jobs are tried: first (for one job), last or never. `more` says whether
-- any other job is due.
CREATE OR REPLACE FUNCTION take_jobs(
  p_kind text, p_count integer, p_lease_seconds integer, p_after_workspace_id uuid, p_after_lane uuid,
  p_after_low_priority uuid, p_low_priority text, p_skipped json
) RETURNS TABLE (
  outcome text, workspace_id uuid, job_id uuid, event_id uuid, event_type text, lease_token uuid,
  attempt integer, correlation_id uuid, lane uuid, low_priority boolean, more boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp SET enable_sort = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  c_first_lane constant uuid := '00000000-0000-0000-0000-000000000000';
  v_kind job_kind := own_job_kind(p_kind);
  v_now timestamptz := clock_timestamp();
  v_skipped uuid[] := '{}';
  v_due integer := 0;
  v_places integer;
  v_taken integer := 0;
  v_job job;
  v_claim record;
BEGIN
  IF v_kind.state = 'enabled' THEN
    PERFORM enter_open_work();
    v_places := places_left(v_kind);
    v_due := count_due_jobs(p_kind, p_count + 1);

    -- A job whose worker has died has waited longest.
    SELECT * INTO v_job FROM job j
    WHERE j.kind = p_kind AND j.status = 'running' AND j.lease_until <= v_now
      AND (j.reserved_until > v_now) IS NOT TRUE
    ORDER BY j.lease_until LIMIT 1;
  END IF;
  IF v_job.id IS NOT NULL THEN
    -- It counts twice, since there may be another.
    v_due := v_due + 2;
    PERFORM enter_workspace(v_job.workspace_id);
    SELECT * INTO v_job FROM job j
    WHERE j.id = v_job.id AND j.lease_until <= v_now AND (j.reserved_until > v_now) IS NOT TRUE
    FOR NO KEY UPDATE SKIP LOCKED;
  END IF;
  IF p_skipped::text <> '[]' THEN v_skipped := ARRAY(SELECT json_array_elements_text(p_skipped)); END IF;

  WHILE v_taken < least(p_count, v_due) LOOP
    -- v_places only spares a claim that would be turned back: the claim is what enforces the cap.
    IF v_job.id IS NULL AND (v_places <= 0) IS NOT TRUE THEN
      IF p_low_priority = 'first' AND v_taken = 0 THEN
        v_job := lock_next_in_turn(p_kind, true, p_after_low_priority, c_first_lane, v_skipped);
      END IF;
      IF v_job.id IS NULL THEN
        v_job := lock_next_in_turn(p_kind, false, p_after_workspace_id, p_after_lane, v_skipped);
      END IF;
      IF v_job.id IS NULL AND p_low_priority = 'last' THEN
        v_job := lock_next_in_turn(p_kind, true, p_after_low_priority, c_first_lane, v_skipped);
      END IF;
    END IF;
    EXIT WHEN v_job.id IS NULL;
    -- Only the first claim may wait for a lock, or two callers could each hold what the other needs.
    IF v_taken > 0 THEN
      EXIT WHEN v_job.attempts > 0 OR v_kind.max_running IS NOT NULL
        OR EXISTS (SELECT FROM outbox WHERE id = v_job.event_id)
        OR EXISTS (SELECT FROM workspace_limit l
          WHERE l.workspace_id = v_job.workspace_id AND l.running_jobs IS NOT NULL);
    END IF;

    v_claim := claim_locked_job(v_job, v_kind, p_lease_seconds, false, true);
    v_taken := v_taken + 1;
    RETURN QUERY VALUES (v_claim.outcome, v_job.workspace_id, v_job.id, v_job.event_id,
      v_job.event_type::text, v_claim.lease_token, v_claim.attempt, v_job.correlation_id, v_job.lane,
      v_job.low_priority, v_due > v_taken);
    EXIT WHEN v_claim.outcome <> 'claimed';

    -- The turn has come round to the same lane, so no other is waiting.
    IF v_taken < least(p_count, v_due) AND v_kind.max_running IS NULL AND NOT v_job.low_priority
      AND (v_job.workspace_id, v_job.lane) = (p_after_workspace_id, p_after_lane) THEN
      RETURN QUERY SELECT 'claimed', j.workspace_id, j.id, j.event_id, j.event_type::text, j.lease_token,
        j.attempts, j.correlation_id, j.lane, j.low_priority, v_due > v_taken + count(*) OVER ()
      FROM claim_rest_of_lane(v_job, p_count - v_taken, p_lease_seconds) j;
      EXIT;
    END IF;

    IF v_job.low_priority THEN
      p_after_low_priority := v_job.workspace_id;
    ELSE
      p_after_workspace_id := v_job.workspace_id;
      p_after_lane := v_job.lane;
    END IF;
    v_job := NULL;
  END LOOP;

  IF v_taken = 0 THEN
    more := v_due > 0;
    RETURN NEXT;
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION take_jobs TO mailroom_worker;
