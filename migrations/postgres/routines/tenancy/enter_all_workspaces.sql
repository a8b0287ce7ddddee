-- Raises the cross-workspace flag. The policies honour it only for the marker role's logins, so any
-- other is refused here: it would take the rows that it cannot see for rows that do not exist.
CREATE OR REPLACE FUNCTION enter_all_workspaces() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT pg_has_role(session_user, 'mailroom_background', 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE =
      'Permission denied: this login lacks the role mailroom_background, and cannot cross '
      'workspaces. Run `mailroom migrate`, then `mailroom provision`.';
  END IF;
  PERFORM set_config('mailroom.background', 'on', true);
END $$;
