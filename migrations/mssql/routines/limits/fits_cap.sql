-- Whether a capped workspace could start one more job of a kind. It only spares the queue messages
-- that would be turned back: the claim is what enforces the cap.
CREATE OR ALTER PROCEDURE mailroom.fits_cap
  @p_workspace_id uniqueidentifier, @p_kind nvarchar(40), @p_yields bit, @p_cap int,
  @p_fits bit OUTPUT
AS
BEGIN
  DECLARE @leases int;
  SET @p_fits = 0;
  -- Or the places that are kept for yielding work could use up a small cap.
  IF @p_yields = 1 AND EXISTS (
    SELECT 1 FROM mailroom.outbox
    WHERE kind = @p_kind AND yields = 0 AND workspace_id = @p_workspace_id AND status = N'waiting'
      AND due_at <= SYSUTCDATETIME()) RETURN;

  EXEC mailroom.count_leases @p_workspace_id, @p_kind, @leases OUTPUT;
  IF @p_cap > @leases + (
    SELECT COUNT(*) FROM mailroom.outbox
    WHERE kind = @p_kind AND status IN (N'pending', N'dispatched') AND purpose = 'wake_up'
      AND workspace_id = @p_workspace_id) SET @p_fits = 1;
END;
