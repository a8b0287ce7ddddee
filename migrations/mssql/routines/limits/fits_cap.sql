-- Whether a workspace could start one more job of a kind under this cap. It only spares claims that
-- would be turned back: the claim is what enforces the cap.
CREATE OR ALTER PROCEDURE mailroom.fits_cap
  @p_workspace_id uniqueidentifier, @p_kind nvarchar(40), @p_low_priority bit, @p_cap int,
  @p_fits bit OUTPUT
AS
BEGIN
  DECLARE @leases int;
  SET @p_fits = 0;
  -- Or the turns that are kept for work of low priority could use up a small cap.
  IF @p_low_priority = 1 AND EXISTS (
    SELECT 1 FROM mailroom.job
    WHERE kind = @p_kind AND low_priority = 0 AND workspace_id = @p_workspace_id
      AND status = N'queued' AND set_aside = 0) RETURN;

  EXEC mailroom.count_leases @p_workspace_id, @p_kind, @leases OUTPUT;
  IF @p_cap > @leases SET @p_fits = 1;
END;
