-- Announces due jobs of a kind that no worker is awake for, up to its window. Those of low priority
-- keep a sixteenth of it, so that they never starve, and take at most a quarter, so that new work finds
-- the queue short. A kind's cap narrows the window to the places that are left. A window too
-- narrow to have a sixteenth gives them one turn in sixteen.
CREATE OR REPLACE FUNCTION fill_window(p_kind job_kind) RETURNS void
-- Statistics from a quiet hour would have it sort the whole backlog, and those from a busy one would
-- have it plan each statement anew. What it calls runs under these settings too.
LANGUAGE plpgsql SET enable_sort = off SET enable_seqscan = off SET enable_incremental_sort = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  c_window constant integer := least(p_kind.dispatch_window, places_left(p_kind));
  v_free integer;
  v_low integer;
  v_announced integer;
  v_kept integer;
  v_behind boolean;
BEGIN
  SELECT greatest(c_window / 16, usual_in_a_row / 15) INTO v_kept
  FROM dispatch_turn WHERE kind = p_kind.kind FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;
  v_behind := line_up_due_jobs(p_kind.kind);

  -- A job whose worker has died had its turn already.
  INSERT INTO outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
  SELECT j.event_id, j.workspace_id, j.id, j.kind, 'wake_up', j.event_type, 'pending' FROM job j
  WHERE j.kind = p_kind.kind AND j.status = 'running' AND j.lease_until <= now()
    AND (SELECT true FROM outbox o WHERE o.id = j.event_id) IS NULL
  ORDER BY j.lease_until FOR KEY SHARE OF j SKIP LOCKED
  ON CONFLICT DO NOTHING;

  SELECT c_window - count(*), count(*) FILTER (WHERE low_priority) INTO v_free, v_low FROM outbox
  WHERE kind = p_kind.kind AND status IN ('pending', 'dispatched') AND purpose = 'wake_up';

  v_announced := announce_in_turn(p_kind.kind, true, least(v_free, v_kept - v_low), v_behind);
  v_free := v_free - v_announced;
  v_low := v_low + v_announced;
  v_free := v_free - announce_in_turn(p_kind.kind, false, v_free, v_behind);
  PERFORM announce_in_turn(p_kind.kind, true, least(v_free, greatest(1, c_window / 4) - v_low), v_behind);
END $$;
