-- Confines the rest of the transaction to one workspace, whatever the caller had set.
CREATE OR REPLACE FUNCTION enter_workspace(p_workspace_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('mailroom.workspace_id', p_workspace_id::text, true),
    set_config('mailroom.background', 'off', true);
END $$;
