-- Writes wake-ups for up to p_room due jobs, one lane after another, and says how many. Each passes
-- over no more than its lane's share of the window. The caller has locked the kind's turn, and has
-- p_behind from line_up_due_jobs.
CREATE OR REPLACE FUNCTION announce_in_turn(
  p_kind text, p_low_priority boolean, p_room integer, p_behind boolean, OUT announced integer
)
LANGUAGE plpgsql AS $$
DECLARE
  c_start constant uuid := '00000000-0000-0000-0000-000000000000';
  v_workspace_id uuid;
  v_lane uuid;
  v_none_this_lap boolean := false;
  v_cap integer;
  v_job job;
  v_last job;
BEGIN
  announced := 0;
  SELECT CASE WHEN p_low_priority THEN last_low_priority ELSE last_served END,
    CASE WHEN p_low_priority THEN c_start ELSE last_lane END
  INTO v_workspace_id, v_lane FROM dispatch_turn WHERE kind = p_kind;

  WHILE announced < p_room LOOP
    IF p_behind THEN PERFORM line_up_next_in_turn(p_kind, p_low_priority, v_workspace_id, v_lane); END IF;
    SELECT * INTO v_job FROM job j
    WHERE j.kind = p_kind AND j.low_priority = p_low_priority AND j.status = 'queued'
      AND NOT j.set_aside AND j.due_at <= now() AND (j.workspace_id, j.lane) > (v_workspace_id, v_lane)
      AND (SELECT true FROM outbox o WHERE o.id = j.event_id) IS NULL
    ORDER BY j.workspace_id, j.lane, j.due_at LIMIT 1 FOR KEY SHARE SKIP LOCKED;

    IF NOT FOUND THEN
      EXIT WHEN v_none_this_lap;
      SELECT c_start, c_start, true INTO v_workspace_id, v_lane, v_none_this_lap;
      CONTINUE;
    END IF;

    SELECT v_job.workspace_id, v_job.lane INTO v_workspace_id, v_lane;
    SELECT running_jobs - (
      SELECT count(*) FROM outbox
      WHERE kind = p_kind AND status IN ('pending', 'dispatched') AND purpose = 'wake_up'
        AND workspace_id = v_workspace_id)
    INTO v_cap FROM workspace_limit WHERE workspace_id = v_workspace_id;
    CONTINUE WHEN v_cap IS NOT NULL AND NOT fits_cap(v_workspace_id, p_kind, p_low_priority, v_cap);

    INSERT INTO outbox (id, workspace_id, job_id, kind, purpose, event_type, status, low_priority)
    VALUES (v_job.event_id, v_workspace_id, v_job.id, p_kind, 'wake_up', v_job.event_type, 'pending',
      p_low_priority)
    ON CONFLICT DO NOTHING;
    announced := announced + 1;
    v_last := v_job;
    v_none_this_lap := false;
  END LOOP;

  IF announced > 0 AND p_low_priority THEN
    UPDATE dispatch_turn SET last_low_priority = v_last.workspace_id, usual_in_a_row = 0
    WHERE kind = p_kind;
  ELSIF announced > 0 THEN
    UPDATE dispatch_turn SET last_served = v_last.workspace_id, last_lane = v_last.lane,
      usual_in_a_row = least(usual_in_a_row + announced, 15)
    WHERE kind = p_kind;
  END IF;
END $$;
