-- Whether a job of this kind is due, or has lost its worker.
CREATE OR REPLACE FUNCTION has_due_job(p_kind text) RETURNS boolean
-- Each order leaves one index to choose, whatever the statistics say.
LANGUAGE plpgsql SET enable_sort = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN coalesce(
    (SELECT true FROM job WHERE kind = p_kind AND status = 'queued' AND NOT set_aside
      ORDER BY low_priority, workspace_id, lane, due_at LIMIT 1),
    (SELECT true FROM job WHERE kind = p_kind AND status = 'queued' AND set_aside AND due_at <= now()
      ORDER BY due_at LIMIT 1),
    (SELECT true FROM job WHERE kind = p_kind AND status = 'running' AND lease_until <= now()
      ORDER BY lease_until LIMIT 1),
    false);
END $$;
