-- Ends an open job and voids its token, or dismisses the alert of one that needs attention.
CREATE OR ALTER PROCEDURE mailroom.cancel_job
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32) = 'not_found';
  BEGIN TRANSACTION;
  EXEC mailroom.lock_job @p_workspace_id, @p_job_id;

  SELECT @outcome = CASE
    WHEN j.operator_only = 1 AND
        COALESCE(IS_ROLEMEMBER(N'mailroom_background', ORIGINAL_LOGIN()), 0) = 0
      THEN 'operator_only'
    WHEN j.status IN ('succeeded', 'cancelled') OR j.resolved_at IS NOT NULL THEN 'already_ended'
    -- The only work left on a tombstone is what erases it.
    WHEN j.must_finish = 1 OR d.deleted_at IS NOT NULL THEN 'must_finish'
    WHEN j.status = 'needs_attention' THEN 'dismissed'
    ELSE 'cancelled'
  END
  FROM mailroom.job j LEFT JOIN mailroom.document d ON d.id = j.document_id WHERE j.id = @p_job_id;

  IF @outcome = 'dismissed' EXEC mailroom.resolve_job @p_job_id;
  IF @outcome = 'cancelled' EXEC mailroom.abandon_job @p_job_id, 'cancelled';
  COMMIT;
  SELECT @outcome AS outcome;
END;
GO

GRANT EXECUTE ON mailroom.cancel_job TO mailroom_api;
