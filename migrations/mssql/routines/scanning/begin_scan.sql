-- The only way to bytes that are not yet clean. Returns no row without the version's own lease.
-- It pins the upload policy, so that the verdict is judged by the one that the scanner was told of.
CREATE OR ALTER PROCEDURE mailroom.begin_scan
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @version_id uniqueidentifier, @revision int, @allow_active_content bit = 1;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  SELECT @version_id = v.id
  FROM mailroom.job j JOIN mailroom.document_version v ON v.id = j.version_id AND v.job_id = j.id
  WHERE j.id = @p_job_id AND @held = 1;
  SELECT TOP (1) @revision = revision, @allow_active_content = allow_active_content
  FROM mailroom.upload_policy WHERE workspace_id = @p_workspace_id ORDER BY revision DESC;
  UPDATE mailroom.document_version SET security_status = 'scanning', policy_revision = @revision
  WHERE id = @version_id;
  COMMIT;
  SELECT b.id AS blob_id, b.size, b.sha256, v.origin,
    DATEDIFF_BIG(millisecond, v.created_at, SYSUTCDATETIME()) AS age_ms,
    COALESCE(v.file_name, d.name) AS file_name, @allow_active_content AS allow_active_content
  FROM mailroom.document_version v
  JOIN mailroom.blob b ON b.id = v.blob_id
  JOIN mailroom.document d ON d.id = v.document_id
  WHERE v.id = @version_id;
END;
GO

GRANT EXECUTE ON mailroom.begin_scan TO mailroom_scanner;
