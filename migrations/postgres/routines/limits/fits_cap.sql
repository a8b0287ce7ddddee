-- Whether a capped workspace could start one more job of a kind. It only spares the queue messages
-- that would be turned back: the claim is what enforces the cap.
CREATE OR REPLACE FUNCTION fits_cap(p_workspace_id uuid, p_kind text, p_yields boolean, p_cap integer)
RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  -- Or the places that are kept for yielding work could use up a small cap.
  IF p_yields THEN
    PERFORM FROM outbox
    WHERE kind = p_kind AND NOT yields AND workspace_id = p_workspace_id AND status = 'waiting'
      AND due_at <= now()
    ORDER BY due_at LIMIT 1;
    IF FOUND THEN RETURN false; END IF;
  END IF;

  RETURN p_cap > count_leases(p_workspace_id, p_kind) + (
    SELECT count(*) FROM outbox
    WHERE kind = p_kind AND status IN ('pending', 'dispatched') AND purpose = 'wake_up'
      AND workspace_id = p_workspace_id);
END $$;
