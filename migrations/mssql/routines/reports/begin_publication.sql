-- The last look at the document and the destination. Then it commits, before the artifact is
-- written, which bytes it will hold. This is the job's effect, so the job never runs again.
CREATE OR ALTER PROCEDURE mailroom.begin_publication
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_size int, @p_sha256 nvarchar(4000), @p_content_type nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @grant_id uniqueidentifier, @outcome nvarchar(32), @begun_at datetime2(3);
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  IF @held = 1 EXEC mailroom.claimed_report_grant @p_job_id, @grant_id OUTPUT;

  SELECT @begun_at = j.effect_started_at, @outcome = CASE
    WHEN j.effect_started_at IS NOT NULL THEN 'begun'
    WHEN d.revision <> r.resource_revision THEN 'resource_stale'
    WHEN t.revision = c.destination_revision THEN 'begun'
    ELSE 'destination_stale'
  END
  FROM mailroom.report r
  JOIN mailroom.job j ON j.id = r.id
  JOIN mailroom.document d ON d.id = r.document_id
  JOIN mailroom.destination t ON t.id = r.destination_id
  JOIN mailroom.report_execution e ON e.report_id = r.id
  JOIN mailroom.report_decision c ON c.id = e.decision_id
  WHERE @grant_id IS NOT NULL AND r.id = @p_job_id;

  IF @outcome = 'begun' AND @begun_at IS NULL
  BEGIN
    UPDATE mailroom.report_execution
    SET size = @p_size, sha256 = @p_sha256, content_type = @p_content_type WHERE report_id = @p_job_id;
    UPDATE mailroom.job SET effect_started_at = SYSUTCDATETIME() WHERE id = @p_job_id;
    EXEC mailroom.note_grant_event @grant_id, 'publication_begun', NULL, NULL;
  END;
  COMMIT;
  SELECT @outcome AS outcome WHERE @grant_id IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.begin_publication TO mailroom_reporter;
