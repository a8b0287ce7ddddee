-- Enters the workspace, and locks a delivery by locking its document and then its job, as every
-- worker's call does. It finds nothing once the document is deleted.
CREATE OR REPLACE FUNCTION lock_delivery(p_workspace_id uuid, p_delivery_id uuid) RETURNS delivery
LANGUAGE plpgsql AS $$
DECLARE
  v_delivery delivery;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  IF (lock_document((SELECT document_id FROM delivery WHERE id = p_delivery_id))).id IS NOT NULL THEN
    PERFORM lock_job(p_workspace_id, (SELECT job_id FROM delivery WHERE id = p_delivery_id));
    SELECT * INTO v_delivery FROM delivery WHERE id = p_delivery_id;
  END IF;
  RETURN v_delivery;
END $$;
