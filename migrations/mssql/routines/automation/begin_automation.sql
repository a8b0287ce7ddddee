-- The worker's only read of a document, made under the document's lock. No row without the lease.
CREATE OR ALTER PROCEDURE mailroom.begin_automation
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @fact nvarchar(100), @occurred_at datetime2(3), @subject nvarchar(max),
    @revision int, @digest nvarchar(64), @remainder nvarchar(max);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  -- The same login holds leases on deliveries, which give no right to a document.
  SELECT @fact = event_type, @occurred_at = created_at, @remainder = remainder
  FROM mailroom.job
  WHERE id = @p_job_id AND kind = 'automation' AND @held = 1;
  IF @fact IS NOT NULL
    EXEC mailroom.automation_subject @p_job_id, @subject OUTPUT, @revision OUTPUT, @digest OUTPUT;
  COMMIT;

  SELECT @fact AS fact, @occurred_at AS occurred_at, @remainder AS remainder, @subject AS subject,
    @revision AS revision, @digest AS digest
  WHERE @fact IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.begin_automation TO mailroom_automator;
