-- Whether a locked job may have a lease now. In a kind that runs one job at a time, it may not while
-- the job that was claimed last still has one. That job is looked up inside its own workspace.
CREATE OR ALTER PROCEDURE mailroom.acquire_kind_mutex
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_kind nvarchar(4000),
  @p_is_free bit OUTPUT
AS
BEGIN
  DECLARE @holder_workspace_id uniqueidentifier, @holder_job_id uniqueidentifier;
  SET @p_is_free = 1;
  SELECT @holder_workspace_id = COALESCE(holder_workspace_id, @p_workspace_id),
    @holder_job_id = holder_job_id
  FROM mailroom.kind_mutex WITH (UPDLOCK) WHERE kind = @p_kind;
  IF @holder_workspace_id IS NULL RETURN;

  EXEC mailroom.enter_workspace @holder_workspace_id;
  IF EXISTS (SELECT 1 FROM mailroom.job WHERE id = @holder_job_id AND lease_until > SYSUTCDATETIME())
    SET @p_is_free = 0;
  EXEC mailroom.enter_workspace @p_workspace_id;

  UPDATE mailroom.kind_mutex SET holder_workspace_id = @p_workspace_id, holder_job_id = @p_job_id
  WHERE kind = @p_kind AND @p_is_free = 1;
END;
