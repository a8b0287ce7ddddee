-- The one admission, for manual and background checks. The cooldown and the budget commit with the
-- job, so a crash spends them and no read can come before them.
CREATE OR ALTER PROCEDURE mailroom.admit_delivery_check
  @p_workspace_id uniqueidentifier, @p_delivery_id uniqueidentifier,
  @p_correlation_id uniqueidentifier, @p_in_background bit,
  @p_outcome nvarchar(32) OUTPUT, @p_wait_seconds int OUTPUT
AS
BEGIN
  DECLARE @status nvarchar(16), @job_id uniqueidentifier = NEWID(), @now datetime2(7),
    @cooldown_until datetime2(7), @document_id uniqueidentifier, @version_id uniqueidentifier;
  EXEC mailroom.lock_delivery @p_workspace_id, @p_delivery_id, @status OUTPUT;
  EXEC mailroom.prepare_delivery_check @p_delivery_id, @p_outcome OUTPUT;
  IF @p_outcome IS NOT NULL RETURN;
  SET @now = SYSUTCDATETIME();

  SELECT @cooldown_until = c.cooldown_until, @document_id = d.document_id,
    @version_id = d.version_id, @p_correlation_id = COALESCE(@p_correlation_id, j.correlation_id),
    @p_outcome = CASE
      WHEN @p_in_background = 1 AND (c.in_background = 0 OR c.background_due_at > @now) THEN 'not_due'
      WHEN c.cooldown_until > @now THEN 'cooling_down'
      WHEN c.job_id IS NOT NULL THEN 'under_way'
      ELSE 'admitted'
    END
  FROM mailroom.delivery_check c
  JOIN mailroom.delivery d ON d.id = c.delivery_id
  JOIN mailroom.job j ON j.id = d.job_id
  WHERE c.delivery_id = @p_delivery_id;

  IF @p_outcome = 'cooling_down'
    SET @p_wait_seconds = CEILING(DATEDIFF_BIG(microsecond, @now, @cooldown_until) / 1e6);
  IF @p_outcome <> 'admitted' RETURN;

  EXEC mailroom.enqueue_job @p_workspace_id, @job_id, 'delivery-check', 'delivery.check_admitted',
    @document_id, @version_id, @p_correlation_id, NULL;
  UPDATE mailroom.delivery_check SET job_id = @job_id, cooldown_until = DATEADD(second, 60, @now)
  WHERE delivery_id = @p_delivery_id;
  UPDATE mailroom.delivery_check SET background_checks = background_checks + 1,
    in_background = IIF(background_checks + 1 < 3, 1, 0),
    background_due_at = DATEADD(
      second, IIF(background_checks = 0, 300, 900) + CAST(RAND() * 30 AS int), @now)
  WHERE delivery_id = @p_delivery_id AND @p_in_background = 1;
END;
