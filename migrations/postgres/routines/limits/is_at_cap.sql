-- Whether a workspace runs as many jobs of a kind as it may. The lock makes its claims take turns.
CREATE OR REPLACE FUNCTION is_at_cap(p_workspace_id uuid, p_kind text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_cap integer;
BEGIN
  SELECT running_jobs INTO v_cap FROM workspace_limit
  WHERE workspace_id = p_workspace_id AND running_jobs IS NOT NULL FOR UPDATE;
  RETURN FOUND AND count_leases(p_workspace_id, p_kind) >= v_cap;
END $$;
