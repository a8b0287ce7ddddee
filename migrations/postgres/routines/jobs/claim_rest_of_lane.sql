-- Starts more jobs from the lane of one that has just been claimed, in one statement. It takes only those
-- that claim_locked_job would start without a question, and never waits for a lock.
CREATE OR REPLACE FUNCTION claim_rest_of_lane(p_claimed job, p_count integer, p_lease_seconds integer)
RETURNS SETOF job
-- The order leaves one index to choose, whatever the statistics say.
LANGUAGE plpgsql SET enable_seqscan = off SET enable_incremental_sort = off AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
BEGIN
  RETURN QUERY UPDATE job SET status = 'running', attempts = 1, started_at = v_now, defer_reason = NULL,
    lease_token = gen_random_uuid(), lease_until = v_now + make_interval(secs => p_lease_seconds)
  WHERE id = ANY (ARRAY(
    SELECT j.id FROM job j
    WHERE j.kind = p_claimed.kind AND NOT j.set_aside AND j.low_priority = p_claimed.low_priority
      AND j.workspace_id = p_claimed.workspace_id AND j.lane = p_claimed.lane AND j.status = 'queued'
      AND j.due_at <= v_now AND j.attempts = 0 AND NOT j.unanswered AND j.effect_started_at IS NULL
      AND j.reserved_until IS NULL AND (SELECT true FROM outbox o WHERE o.id = j.event_id) IS NULL
      AND NOT EXISTS (SELECT FROM workspace_limit l
        WHERE l.workspace_id = p_claimed.workspace_id AND l.running_jobs IS NOT NULL)
      AND EXISTS (SELECT FROM workspace w WHERE w.id = p_claimed.workspace_id AND w.deleted_at IS NULL)
    ORDER BY j.due_at LIMIT p_count FOR NO KEY UPDATE OF j SKIP LOCKED))
  RETURNING *;
END $$;
