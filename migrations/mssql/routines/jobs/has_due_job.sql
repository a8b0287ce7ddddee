-- Whether a job of this kind is due, or has lost its worker.
CREATE OR ALTER PROCEDURE mailroom.has_due_job @p_kind nvarchar(40), @p_due bit OUTPUT AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME();
  SET @p_due = IIF(
    EXISTS (SELECT 1 FROM mailroom.due_job WHERE kind = @p_kind)
    OR EXISTS (
      SELECT 1 FROM mailroom.job WHERE kind = @p_kind AND status = N'running' AND lease_until <= @now),
    1, 0);
END;
