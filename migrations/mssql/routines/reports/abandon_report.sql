-- The report kind's on_abandon. A publication that may have happened is left to a check. A job that
-- is given up before its claim leaves the grant to expire, so that no forgery can use one up.
CREATE OR ALTER PROCEDURE mailroom.abandon_report
  @p_job_id uniqueidentifier
AS
BEGIN
  DECLARE @grant_id uniqueidentifier, @status nvarchar(16), @category nvarchar(64),
    @begun_at datetime2(3), @workspace_id uniqueidentifier, @document_id uniqueidentifier,
    @correlation_id uniqueidentifier, @due_at datetime2(7), @check_id uniqueidentifier = NEWID();
  SELECT @grant_id = g.id, @status = g.status, @category = j.last_error_category,
    @begun_at = j.effect_started_at, @workspace_id = j.workspace_id, @document_id = j.document_id,
    @correlation_id = j.correlation_id, @due_at = j.due_at
  FROM mailroom.job j JOIN mailroom.capability_grant g ON g.job_id = j.id WHERE j.id = @p_job_id;

  IF @status = 'Issued' AND @category = 'cancelled'
    EXEC mailroom.move_grant @grant_id, 'Issued', 'Revoked', 'cancelled', NULL;
  ELSE IF @status = 'Issued'
    EXEC mailroom.note_grant_event @grant_id, 'job_given_up', @category, NULL;
  ELSE IF @begun_at IS NULL
    EXEC mailroom.move_grant @grant_id, 'Claimed', 'FailedNoChange', @category, NULL;
  ELSE IF @status = 'Claimed'
  BEGIN
    EXEC mailroom.move_grant @grant_id, 'Claimed', 'Reconciling', @category, NULL;
    -- A deleted document's purge settles it instead.
    IF EXISTS (SELECT 1 FROM mailroom.document WHERE id = @document_id AND deleted_at IS NULL)
    BEGIN
      -- A cancelled job's worker may still be writing the artifact.
      EXEC mailroom.enqueue_job @workspace_id, @check_id, 'report-check', 'report.reconcile',
        @document_id, NULL, @correlation_id, NULL, @p_not_before = @due_at;
      UPDATE mailroom.report_execution SET check_job_id = @check_id WHERE report_id = @p_job_id;
    END;
  END;
END;
