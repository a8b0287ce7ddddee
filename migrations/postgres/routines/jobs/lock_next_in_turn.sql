-- Locks the oldest due job of the first lane after the given one, going round once. It passes over the
-- workspaces and lanes in p_skipped, and those at their cap. Each lane costs a few index probes,
-- however many jobs it has, and one with none due costs nothing. Every field is null if there is no
-- such job.
CREATE OR REPLACE FUNCTION lock_next_in_turn(
  p_kind text, p_low_priority boolean, p_after_workspace_id uuid, p_after_lane uuid, p_skipped uuid[]
) RETURNS job
-- Statistics from a quiet hour would have it sort the whole backlog, and those from a busy one would
-- have it plan each statement anew. What it calls runs under these settings too.
LANGUAGE plpgsql SET enable_sort = off SET enable_seqscan = off SET enable_incremental_sort = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
  v_workspace_id uuid := p_after_workspace_id;
  v_lane uuid := p_after_lane;
  v_lapped boolean := false;
  v_behind boolean;
  v_cap integer;
  v_job job;
BEGIN
  PERFORM enter_open_work();
  v_behind := line_up_due_jobs(p_kind);

  LOOP
    IF v_behind THEN PERFORM line_up_next_in_turn(p_kind, p_low_priority, v_workspace_id, v_lane); END IF;
    SELECT workspace_id, lane INTO v_workspace_id, v_lane FROM job
    WHERE kind = p_kind AND NOT set_aside AND low_priority = p_low_priority AND status = 'queued'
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
    IF v_cap IS NULL OR fits_cap(v_workspace_id, p_kind, p_low_priority, v_cap) THEN
      SELECT * INTO v_job FROM job
      WHERE kind = p_kind AND NOT set_aside AND low_priority = p_low_priority AND status = 'queued'
        AND workspace_id = v_workspace_id AND lane = v_lane AND due_at <= v_now
        AND (reserved_until > v_now) IS NOT TRUE
      ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
      IF FOUND THEN RETURN v_job; END IF;
    END IF;
    PERFORM enter_open_work();
  END LOOP;
END $$;
