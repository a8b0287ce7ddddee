-- Leaves an upload's blob to be deleted, unless the upload has ended already.
CREATE OR ALTER PROCEDURE mailroom.discard_upload @p_workspace_id uniqueidentifier, @p_blob_id uniqueidentifier AS
BEGIN
  DELETE FROM mailroom.upload WHERE id = @p_blob_id;
  IF @@ROWCOUNT = 1
    INSERT INTO mailroom.discarded_blob (id, workspace_id, container)
    VALUES (@p_blob_id, @p_workspace_id, N'mailroom-uploads');
END;
