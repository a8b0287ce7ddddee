-- One check's oldest rows, each with the count of them all.
CREATE OR ALTER PROCEDURE mailroom.find_anomalies
  @p_code nvarchar(4000), @p_grace_seconds int, @p_limit int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @now datetime2(7) = SYSUTCDATETIME();
  EXEC mailroom.enter_all_workspaces;

  SELECT TOP (@p_limit) COUNT_BIG(*) OVER () AS total,
    IIF(a.since < @now, DATEDIFF_BIG(second, a.since, @now), 0) AS age_seconds,
    a.workspace_id, a.subject_id, a.kind
  FROM mailroom.anomaly a
  WHERE a.code = @p_code AND (a.graced = 0 OR a.since < DATEADD(second, -@p_grace_seconds, @now))
  ORDER BY a.since
  -- A plan made for the one code leaves every other branch of the view out.
  OPTION (RECOMPILE);
END;
GO

GRANT EXECUTE ON mailroom.find_anomalies TO mailroom_reconciler;
