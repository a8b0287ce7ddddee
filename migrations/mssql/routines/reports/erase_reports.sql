-- Leaves the evidence about a purged document only ids and digests. Its blobs are gone, so whatever
-- was in doubt is now known to have left nothing.
CREATE OR ALTER PROCEDURE mailroom.erase_reports @p_document_id uniqueidentifier AS
BEGIN
  DECLARE @grants TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  DECLARE @grant_id uniqueidentifier;
  INSERT INTO @grants (id)
  SELECT g.id FROM mailroom.report r JOIN mailroom.capability_grant g ON g.id = r.grant_id
  WHERE r.document_id = @p_document_id AND g.status = 'Reconciling';

  WHILE EXISTS (SELECT 1 FROM @grants)
  BEGIN
    SELECT TOP (1) @grant_id = id FROM @grants ORDER BY id;
    EXEC mailroom.move_grant @grant_id, 'Reconciling', 'FailedNoChange', 'document_deleted', NULL;
    DELETE FROM @grants WHERE id = @grant_id;
  END;

  UPDATE e SET erased_at = SYSUTCDATETIME(),
    resolution = COALESCE(e.resolution, CASE g.status WHEN 'PartialCompleted' THEN 'discarded' END)
  FROM mailroom.report_execution e JOIN mailroom.capability_grant g ON g.job_id = e.report_id
  WHERE e.document_id = @p_document_id;
  UPDATE mailroom.capability_grant SET signed = NULL
  WHERE job_id IN (SELECT id FROM mailroom.report WHERE document_id = @p_document_id);
  UPDATE mailroom.report SET purpose_code = NULL WHERE document_id = @p_document_id;
END;
