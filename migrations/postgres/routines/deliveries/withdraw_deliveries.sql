-- Gives up one batch of the waiting deliveries of a destination that is not approved. Null ids name
-- the platform's webhook. Documents are locked in the order of their ids, as a backfill locks them.
CREATE OR REPLACE FUNCTION withdraw_deliveries(
  p_workspace_id uuid, p_destination_id uuid, p_limit integer, OUT withdrawn integer
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_destination_id uuid;
  v_subject record;
BEGIN
  withdrawn := 0;
  IF p_workspace_id IS NULL THEN
    PERFORM enter_platform();
    SELECT id INTO v_destination_id FROM destination WHERE workspace_id IS NULL AND NOT approved;
  ELSE
    PERFORM enter_workspace(p_workspace_id);
    SELECT id INTO v_destination_id FROM destination
    WHERE workspace_id = p_workspace_id AND id = p_destination_id AND NOT approved;
  END IF;

  -- The sort reads the whole batch before the loop leaves this scope.
  FOR v_subject IN
    SELECT DISTINCT document_id, workspace_id FROM (
      SELECT document_id, workspace_id FROM delivery
      WHERE destination_id = v_destination_id AND status = 'pending' LIMIT p_limit) batch
    ORDER BY document_id
  LOOP
    PERFORM enter_workspace(v_subject.workspace_id);
    PERFORM lock_document(v_subject.document_id);
    withdrawn := withdrawn + withdraw_document_deliveries(v_subject.document_id);
  END LOOP;
END $$;

GRANT EXECUTE ON FUNCTION withdraw_deliveries TO mailroom_api;
