-- Allows an API replica some uploads, or names the limit that stands in the way. It hands out a tenth
-- of a second's worth at a time, so a low limit is exact and a high one is seldom asked about.
-- @p_unused gives back what is left of the last allowance, and the rest are the default limits.
CREATE OR ALTER PROCEDURE mailroom.allow_uploads
  @p_workspace_id uniqueidentifier, @p_unused int,
  @p_uploads_per_minute int, @p_stored_bytes bigint, @p_backlog int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @uploads int = 0, @free_bytes bigint, @wait_seconds int, @rate int,
    @free_backlog bigint, @paid_until datetime2(7), @now datetime2(7), @credit_seconds float;
  EXEC mailroom.enter_workspace @p_workspace_id;
  SELECT @rate = COALESCE(uploads_per_minute, @p_uploads_per_minute),
    @free_bytes = COALESCE(stored_bytes, @p_stored_bytes) - used_bytes,
    @free_backlog = COALESCE(backlog, @p_backlog) - used_backlog
  FROM mailroom.workspace_usage WHERE workspace_id = @p_workspace_id;

  BEGIN TRANSACTION;
  SELECT @paid_until = paid_until FROM mailroom.upload_rate WITH (UPDLOCK, SERIALIZABLE)
  WHERE workspace_id = @p_workspace_id;
  SET @now = SYSUTCDATETIME();
  IF @paid_until IS NULL AND @rate IS NOT NULL
    INSERT INTO mailroom.upload_rate (workspace_id, paid_until) VALUES (@p_workspace_id, @now);
  SET @paid_until = DATEADD(microsecond, -6e7 * IIF(@p_unused < @rate, @p_unused, @rate) / @rate,
    @paid_until);
  SET @paid_until = IIF(@paid_until > @now, @paid_until, @now);
  SET @credit_seconds = 60 - DATEDIFF_BIG(microsecond, @now, @paid_until) / 1e6;

  IF @free_bytes < 1
    SET @outcome = 'stored_bytes';
  ELSE IF @free_backlog < 1
    SET @outcome = 'backlog';
  ELSE IF @credit_seconds * @rate < 60
    SELECT @outcome = 'upload_rate', @wait_seconds = CEILING(6e1 / @rate - @credit_seconds);
  ELSE IF @rate IS NOT NULL
  BEGIN
    SELECT @outcome = 'allowed', @uploads = IIF(@rate < 600, 1, @rate / 600);
    IF @uploads > @credit_seconds * @rate / 60 SET @uploads = FLOOR(@credit_seconds * @rate / 60);
    IF @uploads > @free_backlog SET @uploads = @free_backlog;
  END;
  UPDATE mailroom.upload_rate
  SET paid_until = DATEADD(microsecond, 6e7 * @uploads / @rate, @paid_until)
  WHERE workspace_id = @p_workspace_id AND @rate IS NOT NULL;
  COMMIT;

  SELECT @outcome AS outcome, @uploads AS uploads, @free_bytes AS free_bytes,
    @wait_seconds AS wait_seconds
  WHERE @outcome IS NOT NULL;
END;
GO

GRANT EXECUTE ON mailroom.allow_uploads TO mailroom_api;
