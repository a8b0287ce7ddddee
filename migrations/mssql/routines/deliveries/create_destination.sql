CREATE OR ALTER PROCEDURE mailroom.create_destination
  @p_workspace_id uniqueidentifier, @p_id uniqueidentifier, @p_name nvarchar(4000),
  @p_type nvarchar(4000), @p_url nvarchar(4000), @p_check_url nvarchar(4000), @p_idempotent bit,
  @p_approved bit, @p_sealed_secret nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;
  INSERT INTO mailroom.destination
    (id, workspace_id, name, type, url, check_url, idempotent, approved, sealed_secret)
  VALUES (@p_id, @p_workspace_id, @p_name, @p_type, @p_url, @p_check_url, @p_idempotent,
    @p_approved, @p_sealed_secret);
  EXEC mailroom.append_event @p_workspace_id, 'destination.created', @p_subject_id = @p_id;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.create_destination TO mailroom_api;
