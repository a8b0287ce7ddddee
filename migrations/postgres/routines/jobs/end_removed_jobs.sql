-- Cancels some of a removed kind's open jobs, and dismisses the alerts of others. Says how many. Once
-- none is left, it deletes what was to be sent to the kind's queues.
CREATE OR REPLACE FUNCTION end_removed_jobs(p_kind text, p_limit integer, OUT ended integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job record;
BEGIN
  ended := 0;
  IF NOT EXISTS (SELECT FROM job_kind WHERE kind = p_kind AND removed_at IS NOT NULL) THEN
    RETURN;
  END IF;
  PERFORM enter_all_workspaces();

  -- Sorted, so all are read before the first one narrows the scope to its workspace.
  FOR v_job IN
    SELECT * FROM (SELECT * FROM unsettled_job WHERE kind = p_kind LIMIT p_limit) batch
    ORDER BY document_id
  LOOP
    -- It waits only for its first document, since a deletion takes a family in another order.
    IF ended > 0 THEN
      PERFORM enter_workspace(v_job.workspace_id);
      PERFORM FROM document WHERE id = v_job.document_id FOR NO KEY UPDATE SKIP LOCKED;
      CONTINUE WHEN NOT FOUND AND v_job.document_id IS NOT NULL;
    END IF;
    PERFORM cancel_open_job(v_job.workspace_id, v_job.id);
    PERFORM resolve_job(v_job.id);
    ended := ended + 1;
  END LOOP;
  IF ended = 0 THEN DELETE FROM outbox WHERE kind = p_kind; END IF;
END $$;
