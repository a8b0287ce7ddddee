-- An admin's opt-in for one delivery. It touches neither the budget nor the due time, and turning
-- it off lets a check that was admitted finish.
CREATE OR REPLACE FUNCTION set_background_check(
  p_workspace_id uuid, p_delivery_id uuid, p_enabled boolean, OUT outcome text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  IF (lock_delivery(p_workspace_id, p_delivery_id)).id IS NULL THEN
    outcome := 'not_found';
  ELSIF p_enabled THEN
    outcome := prepare_delivery_check(p_delivery_id);
  END IF;
  IF outcome IS NOT NULL THEN RETURN; END IF;

  UPDATE delivery_check SET in_background = p_enabled
  WHERE delivery_id = p_delivery_id AND background_checks < 3;
  outcome := CASE WHEN p_enabled AND NOT FOUND THEN 'budget_spent' ELSE 'set' END;
END $$;

GRANT EXECUTE ON FUNCTION set_background_check TO mailroom_api;
