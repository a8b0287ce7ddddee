-- Leaves an upload's blob to be deleted, unless the upload has ended already.
CREATE OR REPLACE FUNCTION discard_upload(p_blob_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  WITH ended AS (DELETE FROM upload WHERE id = p_blob_id RETURNING id, workspace_id)
  INSERT INTO discarded_blob (id, workspace_id, container)
  SELECT id, workspace_id, 'mailroom-uploads' FROM ended;
END $$;
