-- Removes one batch of jobs that have aged out, each with its outbox rows.
CREATE OR REPLACE FUNCTION prune_jobs(p_days integer, p_limit integer, OUT pruned integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_cutoff timestamptz := now() - make_interval(days => p_days);
  v_ids uuid[];
BEGIN
  PERFORM enter_all_workspaces();

  v_ids := ARRAY(
    SELECT old.id FROM job_kind k, LATERAL (
      SELECT id FROM prunable_job
      WHERE kind = k.kind AND finished_at < v_cutoff AND settled_at < v_cutoff
      ORDER BY finished_at LIMIT p_limit) old
    LIMIT p_limit);

  v_ids := ARRAY(SELECT id FROM job WHERE id = ANY (v_ids) FOR UPDATE SKIP LOCKED);
  -- A retry may have committed before the lock was taken.
  v_ids := ARRAY(SELECT id FROM prunable_job WHERE id = ANY (v_ids));

  DELETE FROM job WHERE id = ANY (v_ids);
  GET DIAGNOSTICS pruned = ROW_COUNT;
END $$;

GRANT EXECUTE ON FUNCTION prune_jobs TO mailroom_pruner;
