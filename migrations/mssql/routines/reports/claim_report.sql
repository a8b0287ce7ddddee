-- Uses the grant up, on a re-evaluation that allowed it under the policy that still stands. A later
-- attempt takes the same execution over: had publication begun, there would be no later attempt.
CREATE OR ALTER PROCEDURE mailroom.claim_report
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_decision_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @outcome nvarchar(32) = 'policy_stale', @grant_id uniqueidentifier,
    @document_id uniqueidentifier, @attempt int, @execution_id uniqueidentifier,
    @staging_id uniqueidentifier, @artifact_id uniqueidentifier;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT @grant_id = g.id, @document_id = j.document_id, @attempt = j.attempts
  FROM mailroom.job j
  JOIN mailroom.report r ON r.id = j.id AND r.document_id = j.document_id
  JOIN mailroom.capability_grant g ON g.id = r.grant_id AND g.job_id = r.id
  WHERE @held = 1 AND j.id = @p_job_id;

  IF @grant_id IS NOT NULL AND EXISTS (
    SELECT 1 FROM mailroom.report_decision d
    JOIN mailroom.current_report_policy p
      ON p.workspace_id = d.workspace_id AND p.revision = d.policy_revision
    WHERE d.id = @p_decision_id AND d.job_id = @p_job_id AND d.stage = 'worker'
      AND d.outcome = 'Allowed')
  BEGIN
    EXEC mailroom.move_grant @grant_id, 'Issued', 'Claimed', NULL, NULL;
    INSERT INTO mailroom.report_execution
      (id, workspace_id, report_id, document_id, attempt, decision_id, staging_id, artifact_id)
    SELECT g.execution_id, @p_workspace_id, @p_job_id, @document_id, @attempt, @p_decision_id,
      NEWID(), NEWID()
    FROM mailroom.capability_grant g
    WHERE g.id = @grant_id AND g.status = 'Claimed'
      AND NOT EXISTS (SELECT 1 FROM mailroom.report_execution e WHERE e.id = g.execution_id);
    UPDATE mailroom.report_execution SET attempt = @attempt, decision_id = @p_decision_id
    WHERE report_id = @p_job_id AND attempt < @attempt;

    SELECT @execution_id = e.id, @staging_id = e.staging_id, @artifact_id = e.artifact_id,
      @outcome = CASE WHEN e.id IS NOT NULL THEN 'claimed'
        WHEN g.status = 'Expired' THEN 'grant_expired' ELSE 'replayed' END
    FROM mailroom.capability_grant g
    LEFT JOIN mailroom.report_execution e
      ON e.id = g.execution_id AND g.status = 'Claimed' AND e.decision_id = @p_decision_id
    WHERE g.id = @grant_id;
    IF @outcome = 'replayed'
      EXEC mailroom.note_grant_event @grant_id, 'claim_rejected', @outcome, NULL;
  END;
  COMMIT;
  SELECT @outcome AS outcome, @execution_id AS execution_id, @staging_id AS staging_id,
    @artifact_id AS artifact_id
  WHERE @grant_id IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.claim_report TO mailroom_reporter;
