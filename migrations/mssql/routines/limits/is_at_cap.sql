-- Whether a workspace runs as many jobs of a kind as it may. The lock makes its claims take turns.
CREATE OR ALTER PROCEDURE mailroom.is_at_cap
  @p_workspace_id uniqueidentifier, @p_kind nvarchar(4000), @p_at_cap bit OUTPUT
AS
BEGIN
  DECLARE @cap int, @leases int;
  SELECT @cap = running_jobs FROM mailroom.workspace_limit WITH (UPDLOCK)
  WHERE workspace_id = @p_workspace_id AND running_jobs IS NOT NULL;
  IF @cap IS NOT NULL EXEC mailroom.count_leases @p_workspace_id, @p_kind, @leases OUTPUT;
  SET @p_at_cap = IIF(@leases >= @cap, 1, 0);
END;
