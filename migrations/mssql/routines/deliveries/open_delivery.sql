-- What to send and where, or why not to. No row without the lease, or once the delivery is settled.
CREATE OR ALTER PROCEDURE mailroom.open_delivery
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT d.id, d.body, t.id AS destination_id, t.revision, t.url, t.sealed_secret,
    CASE WHEN t.old_secret_until > SYSUTCDATETIME() THEN t.old_sealed_secret END AS old_sealed_secret,
    DATEDIFF(second, j.created_at, SYSUTCDATETIME()) AS job_age_seconds,
    COALESCE(b.reason,
      -- An earlier attempt counted on an idempotence that has since been withdrawn.
      CASE WHEN t.idempotent = 0 AND d.in_doubt_since IS NOT NULL THEN N'outcome_unknown' END) AS refusal
  FROM mailroom.delivery d
  JOIN mailroom.destination t ON t.id = d.destination_id
  JOIN mailroom.job j ON j.id = d.job_id
  LEFT JOIN mailroom.barred_delivery b ON b.id = d.id
  WHERE @held = 1 AND d.job_id = @p_job_id AND d.status = 'pending';
  COMMIT;
END;
GO

GRANT EXECUTE ON mailroom.open_delivery TO mailroom_deliverer;
