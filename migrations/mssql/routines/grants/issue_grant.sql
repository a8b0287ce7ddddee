-- Stores a signed grant, in the transaction that makes its job.
CREATE OR ALTER PROCEDURE mailroom.issue_grant
  @p_workspace_id uniqueidentifier, @p_grant_id uniqueidentifier, @p_job_id uniqueidentifier,
  @p_operation nvarchar(4000), @p_signed nvarchar(max), @p_expires_at datetime2(7),
  @p_actor nvarchar(4000)
AS
BEGIN
  INSERT INTO mailroom.capability_grant (id, workspace_id, job_id, operation, signed, expires_at)
  VALUES (@p_grant_id, @p_workspace_id, @p_job_id, @p_operation, @p_signed, @p_expires_at);
  EXEC mailroom.note_grant_event @p_grant_id, 'Issued', NULL, @p_actor;
END;
