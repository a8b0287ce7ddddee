-- The scan kind's on_retry: a rescan, and only while the job's version is the current one.
CREATE OR ALTER PROCEDURE mailroom.retry_scan
  @p_job_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_outcome nvarchar(32) OUTPUT, @p_next_job_id uniqueidentifier OUTPUT
AS
BEGIN
  DECLARE @version_id uniqueidentifier;
  SET @p_outcome = 'superseded';

  SELECT @version_id = v.id,
    @p_outcome = IIF(b.found_malicious_at IS NULL, 'retried', 'found_malicious')
  FROM mailroom.job j
  JOIN mailroom.document_version v ON v.id = j.version_id
  JOIN mailroom.document d ON d.id = v.document_id AND d.current_version = v.number
  JOIN mailroom.blob b ON b.id = v.blob_id
  WHERE j.id = @p_job_id;

  IF @p_outcome = 'retried'
    EXEC mailroom.add_rescan_version @version_id, @p_correlation_id, @p_next_job_id OUTPUT;
END;
