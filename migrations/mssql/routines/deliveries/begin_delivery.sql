-- Commits, before the first byte is written, that a request may arrive. For a destination that is
-- not idempotent this is the job's effect, so the job cannot run again by itself.
CREATE OR ALTER PROCEDURE mailroom.begin_delivery
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_revision int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @begun bit, @idempotent bit, @url nvarchar(2000), @attempt int;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT @idempotent = t.idempotent, @url = t.url, @attempt = j.attempts
  FROM mailroom.delivery d
  JOIN mailroom.destination t ON t.id = d.destination_id AND t.revision = @p_revision
  JOIN mailroom.job j ON j.id = d.job_id
  WHERE @held = 1 AND d.job_id = @p_job_id AND d.status = 'pending'
    AND NOT EXISTS (SELECT 1 FROM mailroom.barred_delivery b WHERE b.id = d.id);
  SET @begun = IIF(@url IS NULL, 0, 1);

  IF @begun = 1
    UPDATE mailroom.delivery SET url = @url, response_status = NULL, updated_at = SYSUTCDATETIME(),
      in_doubt_since = COALESCE(in_doubt_since, @attempt),
      -- The request before this one was never answered.
      has_lasting_doubt = IIF(has_lasting_doubt = 1
        OR (in_doubt_since < @attempt AND response_status IS NULL), 1, 0)
    WHERE job_id = @p_job_id;
  IF @idempotent = 0
    UPDATE mailroom.job SET effect_started_at = COALESCE(effect_started_at, SYSUTCDATETIME())
    WHERE id = @p_job_id;
  COMMIT;
  SELECT @begun AS begun;
END;
GO

GRANT EXECUTE ON mailroom.begin_delivery TO mailroom_deliverer;
