-- A new version on the current one's bytes. Earlier verdicts and jobs stay as they were.
CREATE OR ALTER PROCEDURE mailroom.rescan_document
  @p_workspace_id uniqueidentifier, @p_document_id uniqueidentifier, @p_key_hash nvarchar(4000),
  @p_correlation_id uniqueidentifier
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @outcome nvarchar(32), @job_id uniqueidentifier, @number int,
    @version_id uniqueidentifier, @marked_at datetime2(3);
  EXEC mailroom.enter_workspace @p_workspace_id;
  BEGIN TRANSACTION;

  EXEC mailroom.lock_request_key @p_workspace_id, @p_key_hash;
  SELECT @outcome = 'replayed' FROM mailroom.idempotency_key
  WHERE workspace_id = @p_workspace_id AND key_hash = @p_key_hash;

  IF @outcome IS NULL
  BEGIN
    EXEC mailroom.lock_document @p_document_id, @number OUTPUT;
    SELECT @version_id = v.id, @marked_at = b.found_malicious_at
    FROM mailroom.document_version v JOIN mailroom.blob b ON b.id = v.blob_id
    WHERE v.document_id = @p_document_id AND v.number = @number;
    SET @outcome = CASE
      WHEN @version_id IS NULL THEN 'not_found'
      WHEN @marked_at IS NOT NULL THEN 'found_malicious'
      ELSE 'accepted'
    END;
  END;

  IF @outcome = 'accepted'
  BEGIN
    EXEC mailroom.add_rescan_version @version_id, @p_correlation_id, @job_id OUTPUT;

    IF @p_key_hash IS NOT NULL
      INSERT INTO mailroom.idempotency_key (workspace_id, key_hash, document_id)
      VALUES (@p_workspace_id, @p_key_hash, @p_document_id);
  END;
  COMMIT;
  SELECT @outcome AS outcome, @job_id AS job_id;
END;
GO

GRANT EXECUTE ON mailroom.rescan_document TO mailroom_api;
