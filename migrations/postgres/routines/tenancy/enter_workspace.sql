-- Confines the rest of the transaction to one workspace, whatever the caller had set.
-- The result means nothing. With one, the planner can put this body in the place of the call.
CREATE OR REPLACE FUNCTION enter_workspace(p_workspace_id uuid) RETURNS text
LANGUAGE sql AS $$
  SELECT set_config('mailroom.workspace_id', p_workspace_id::text, true)
    || set_config('mailroom.background', 'off', true);
$$;
