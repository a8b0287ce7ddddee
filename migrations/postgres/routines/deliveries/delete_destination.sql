-- Leaves a destination its name, for the deliveries and reports that went there, and erases its
-- addresses and secrets. save_automation locks the same row, so only one of the two can win.
CREATE OR REPLACE FUNCTION delete_destination(p_workspace_id uuid, p_id uuid)
RETURNS TABLE (outcome text, rule_name varchar)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  PERFORM FROM destination WHERE workspace_id = p_workspace_id AND id = p_id AND deleted_at IS NULL
  FOR NO KEY UPDATE;
  outcome := CASE WHEN FOUND THEN 'deleted' ELSE 'not_found' END;

  -- Searched as text, since a step's value may hold what PostgreSQL's JSON refuses.
  SELECT a.name INTO rule_name FROM automation a
  WHERE outcome = 'deleted' AND a.workspace_id = p_workspace_id AND a.deleted_at IS NULL
    AND strpos(lower(a.steps), format('"destinationid":"%s"', p_id)) > 0
  ORDER BY a.created_at LIMIT 1;
  IF FOUND THEN outcome := 'in_use'; END IF;

  UPDATE destination SET deleted_at = now(), approved = false, url = '', check_url = NULL,
    sealed_secret = '', old_sealed_secret = NULL, old_secret_until = NULL,
    revision = revision + 1, updated_at = now()
  WHERE id = p_id AND outcome = 'deleted';
  IF FOUND THEN
    PERFORM append_event(p_workspace_id, 'destination.deleted', p_subject_id => p_id);
  END IF;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION delete_destination TO mailroom_api;
