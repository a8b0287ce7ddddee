-- Raises the cross-workspace flag. The policies honour it only for the marker role's logins.
CREATE OR REPLACE FUNCTION enter_all_workspaces() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('mailroom.background', 'on', true);
END $$;
