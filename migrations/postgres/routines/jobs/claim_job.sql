-- The way in by a queue message, which only names a job.
CREATE OR REPLACE FUNCTION claim_job(
  p_kind text, p_workspace_id uuid, p_job_id uuid, p_event_id uuid, p_event_type text,
  p_lease_seconds integer, p_alone boolean, p_has_room boolean,
  OUT outcome text, OUT lease_token uuid, OUT attempt integer, OUT correlation_id uuid,
  OUT wait_seconds integer, OUT lane uuid, OUT low_priority boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_kind job_kind := own_job_kind(p_kind);
  v_job job := lock_job(p_workspace_id, p_job_id);
BEGIN
  -- A deleted workspace's jobs are erased while their messages may still be on the queue.
  IF v_job.id IS NULL AND EXISTS (
    SELECT FROM workspace_summary WHERE id = p_workspace_id AND state = 'deleted') THEN
    correlation_id := p_job_id;
    outcome := 'finished';

  ELSIF v_job.id IS NULL OR (v_job.kind, v_job.event_id, v_job.event_type::text)
    IS DISTINCT FROM (v_kind.kind, p_event_id, p_event_type) THEN
    outcome := 'poison';

  ELSE
    PERFORM note_dispatch(v_job.event_id);
    SELECT c.*, v_job.correlation_id, v_job.lane, v_job.low_priority
    INTO outcome, lease_token, attempt, wait_seconds, correlation_id, lane, low_priority
    FROM claim_locked_job(v_job, v_kind, p_lease_seconds, p_alone, p_has_room) c;
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION claim_job TO mailroom_worker;
