-- Locks the oldest due job of the first lane after the given one, going round once. It passes over the
-- workspaces and lanes in p_skipped, and those at their cap. Each lane costs a few index probes,
-- however many due jobs it has. Every field is null if there is no such job.
CREATE OR REPLACE FUNCTION lock_next_in_turn(
  p_kind text, p_low_priority boolean, p_after_workspace_id uuid, p_after_lane uuid, p_skipped uuid[]
) RETURNS job
-- Statistics from a quiet hour would have it sort the whole backlog.
LANGUAGE plpgsql SET enable_sort = off AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
  v_workspace_id uuid := p_after_workspace_id;
  v_lane uuid := p_after_lane;
  v_lapped boolean := false;
  v_cap integer;
  v_job job;
BEGIN
  LOOP
    PERFORM enter_open_work();
    SELECT workspace_id, lane INTO v_workspace_id, v_lane FROM job
    WHERE kind = p_kind AND low_priority = p_low_priority AND status = 'queued' AND due_at <= v_now
      AND (workspace_id, lane) > (v_workspace_id, v_lane)
    ORDER BY workspace_id, lane, due_at LIMIT 1;

    IF NOT FOUND AND NOT v_lapped THEN
      v_workspace_id := '00000000-0000-0000-0000-000000000000';
      v_lane := v_workspace_id;
      v_lapped := true;
      CONTINUE;
    END IF;
    IF NOT FOUND OR (v_lapped AND (v_workspace_id, v_lane) > (p_after_workspace_id, p_after_lane)) THEN
      RETURN NULL;
    END IF;
    CONTINUE WHEN v_workspace_id = ANY (p_skipped) OR v_lane = ANY (p_skipped);

    PERFORM enter_workspace(v_workspace_id);
    SELECT running_jobs INTO v_cap FROM workspace_limit WHERE workspace_id = v_workspace_id;
    CONTINUE WHEN v_cap IS NOT NULL AND NOT fits_cap(v_workspace_id, p_kind, p_low_priority, v_cap);

    SELECT * INTO v_job FROM job
    WHERE kind = p_kind AND low_priority = p_low_priority AND status = 'queued' AND due_at <= v_now
      AND workspace_id = v_workspace_id AND lane = v_lane AND (reserved_until > v_now) IS NOT TRUE
    ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
    IF FOUND THEN RETURN v_job; END IF;
  END LOOP;
END $$;
