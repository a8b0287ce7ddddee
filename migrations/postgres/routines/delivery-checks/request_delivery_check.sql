-- An admin's check. It spends none of the background budget.
CREATE OR REPLACE FUNCTION request_delivery_check(
  p_workspace_id uuid, p_delivery_id uuid, p_correlation_id uuid
) RETURNS TABLE (outcome text, wait_seconds integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT * FROM admit_delivery_check(p_workspace_id, p_delivery_id, p_correlation_id, false);
END $$;

GRANT EXECUTE ON FUNCTION request_delivery_check TO mailroom_api;
