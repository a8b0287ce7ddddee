-- The fact is read from the gate, not passed in: a clean result on marked bytes is still blocked.
CREATE OR ALTER PROCEDURE mailroom.publish_verdict @p_job_id uniqueidentifier AS
BEGIN
  DECLARE @document_id uniqueidentifier, @fact nvarchar(100), @withdrawn int,
    @version_id uniqueidentifier, @is_repeat bit, @status nvarchar(16), @reason nvarchar(64),
    @stored_at datetime2(3), @fact_id bigint;
  SELECT @document_id = g.document_id, @version_id = g.id,
    @status = g.security_status, @reason = g.reason, @stored_at = g.created_at,
    @is_repeat = IIF(EXISTS (SELECT 1 FROM mailroom.document_version other
      WHERE other.document_id = g.document_id AND other.blob_id = g.blob_id AND other.id <> g.id), 1, 0),
    @fact = CASE g.gate WHEN 'open' THEN 'document_version.clean' ELSE 'document_version.blocked' END
  FROM mailroom.job j JOIN mailroom.gated_version g ON g.id = j.version_id
  WHERE j.id = @p_job_id;
  IF @fact IS NULL RETURN;

  -- A client that polls with updatedSince should see the verdict. The revision stays.
  UPDATE mailroom.document SET updated_at = SYSUTCDATETIME() WHERE id = @document_id;

  -- A rescan that learned nothing leaves clean bytes served, so nobody is told that they are blocked.
  IF @reason IN ('attempts_exhausted', 'scan_timeout', 'cancelled') AND EXISTS (
    SELECT 1 FROM mailroom.document_version v
    JOIN mailroom.gated_version g ON g.document_id = v.document_id AND g.blob_id = v.blob_id
    WHERE v.id = @version_id AND v.origin = 'rescan')
  BEGIN
    EXEC mailroom.append_job_event @p_job_id, 'document.rescan_failed', @p_code = @status,
      @p_reason = @reason;
    RETURN;
  END;

  IF @fact = 'document_version.blocked'
    EXEC mailroom.withdraw_document_deliveries @document_id, @withdrawn OUTPUT;
  EXEC mailroom.publish_fact @p_job_id, @fact, @is_repeat, @p_code = @status, @p_reason = @reason,
    @p_started_at = @stored_at, @p_fact_id = @fact_id OUTPUT;
  -- The text is not read again, so no job would say this of the new version.
  IF @is_repeat = 1 AND EXISTS (SELECT 1 FROM mailroom.gated_text_page WHERE version_id = @version_id)
    EXEC mailroom.publish_fact @p_job_id, 'document_version.text_extracted', @is_repeat;
  EXEC mailroom.announce_verdict @p_job_id, @fact, @fact_id;
END;
