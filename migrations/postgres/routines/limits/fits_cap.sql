-- Whether a workspace could start one more job of a kind under this cap. It only spares claims that
-- would be turned back: the claim is what enforces the cap.
CREATE OR REPLACE FUNCTION fits_cap(
  p_workspace_id uuid, p_kind text, p_low_priority boolean, p_cap integer
) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  -- Or the turns that are kept for work of low priority could use up a small cap.
  IF p_low_priority THEN
    PERFORM FROM job
    WHERE kind = p_kind AND NOT low_priority AND workspace_id = p_workspace_id AND status = 'queued'
      AND NOT set_aside
    ORDER BY lane, due_at LIMIT 1;
    IF FOUND THEN RETURN false; END IF;
  END IF;

  RETURN p_cap > count_leases(p_workspace_id, p_kind);
END $$;
