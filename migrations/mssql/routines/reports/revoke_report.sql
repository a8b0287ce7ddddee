-- Revokes the grant and ends its job, unless a claim or the clock came first.
CREATE OR ALTER PROCEDURE mailroom.revoke_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_actor nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @grant_id uniqueidentifier, @revoked bit = 0;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_job @p_workspace_id, @p_job_id;
  SELECT @grant_id = id FROM mailroom.capability_grant WHERE job_id = @p_job_id AND status = 'Issued';

  EXEC mailroom.move_grant @grant_id, 'Issued', 'Revoked', 'revoked', @p_actor;
  SELECT @revoked = 1 FROM mailroom.capability_grant WHERE id = @grant_id AND status = 'Revoked';
  IF @grant_id IS NOT NULL
    AND EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id AND status IN ('queued', 'running'))
    EXEC mailroom.abandon_job @p_job_id, 'cancelled';
  COMMIT;
  SELECT @revoked AS revoked;
END;
GO

GRANT EXECUTE ON mailroom.revoke_report TO mailroom_api;
