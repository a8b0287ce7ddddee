-- A grant's every transition, as one compare-and-set. It does nothing unless the grant is in @p_from.
-- An issued grant whose time is up expires, whatever was asked, so of a claim, a revocation and the
-- clock just one wins. A claim names the grant's one execution.
CREATE OR ALTER PROCEDURE mailroom.move_grant
  @p_grant_id uniqueidentifier, @p_from nvarchar(16), @p_to nvarchar(16), @p_reason nvarchar(4000),
  @p_actor nvarchar(4000)
AS
BEGIN
  DECLARE @status nvarchar(16), @expires_at datetime2(3), @job_id uniqueidentifier;
  SELECT @status = status, @expires_at = expires_at, @job_id = job_id
  FROM mailroom.capability_grant WITH (UPDLOCK, INDEX (capability_grant_pkey)) WHERE id = @p_grant_id;
  IF @status IS NULL OR @status <> @p_from RETURN;

  -- The clock is read once the lock is held.
  IF @status = 'Issued' AND @expires_at <= SYSUTCDATETIME()
  BEGIN
    SET @p_to = 'Expired';
    SET @p_reason = 'grant_expired';
  END;

  UPDATE mailroom.capability_grant
  SET status = @p_to, reason = @p_reason, state_version = state_version + 1,
    execution_id = IIF(@p_to = 'Claimed', NEWID(), execution_id), updated_at = SYSUTCDATETIME()
  WHERE id = @p_grant_id;
  EXEC mailroom.note_grant_event @p_grant_id, @p_to, @p_reason, @p_actor;
  IF EXISTS (SELECT 1 FROM mailroom.job WHERE id = @job_id)
    EXEC mailroom.append_job_event @job_id, 'grant.status_changed', @p_grant_id, @p_to, @p_reason;
END;
