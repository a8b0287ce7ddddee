-- What to ask, and whom. No row without the lease, or if the delivery has been settled or its
-- destination changed since the admission. The cooldown starts again, since the job may have waited.
CREATE OR ALTER PROCEDURE mailroom.open_delivery_check
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  UPDATE mailroom.delivery_check SET cooldown_until = DATEADD(second, 60, SYSUTCDATETIME())
  WHERE @held = 1 AND job_id = @p_job_id;
  SELECT d.id, t.id AS destination_id, t.check_url, t.sealed_secret,
    CASE WHEN t.old_secret_until > SYSUTCDATETIME() THEN t.old_sealed_secret END AS old_sealed_secret
  FROM mailroom.delivery_check c
  JOIN mailroom.delivery d ON d.id = c.delivery_id
  JOIN mailroom.destination t ON t.id = d.destination_id AND t.revision = c.destination_revision
  WHERE @held = 1 AND c.job_id = @p_job_id
    AND t.url = d.url AND t.approved = 1 AND t.check_url IS NOT NULL;
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.open_delivery_check TO mailroom_deliverer;
