-- How many queued jobs of a kind are due, counting no further than the limit.
CREATE OR REPLACE FUNCTION count_due_jobs(p_kind text, p_limit integer) RETURNS integer
-- Each order leaves one index to choose, whatever the statistics say.
LANGUAGE plpgsql SET enable_sort = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
BEGIN
  RETURN (SELECT count(*) FROM (
    (SELECT FROM job WHERE kind = p_kind AND status = 'queued' AND NOT set_aside
      ORDER BY low_priority, workspace_id, lane, due_at)
    UNION ALL
    (SELECT FROM job WHERE kind = p_kind AND status = 'queued' AND set_aside AND due_at <= v_now
      ORDER BY due_at)
    LIMIT p_limit) due);
END $$;
