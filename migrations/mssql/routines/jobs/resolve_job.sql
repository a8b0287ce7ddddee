-- Says that nobody need look at an ended job any more.
CREATE OR ALTER PROCEDURE mailroom.resolve_job @p_job_id uniqueidentifier AS
BEGIN
  UPDATE mailroom.job SET resolved_at = SYSUTCDATETIME()
  WHERE id = @p_job_id AND status IN ('needs_attention', 'cancelled') AND resolved_at IS NULL;
  IF @@ROWCOUNT = 0 RETURN;
  IF EXISTS (SELECT 1 FROM mailroom.job WHERE id = @p_job_id AND status = 'needs_attention')
    EXEC mailroom.append_job_event @p_job_id, 'job.resolved';
END;
