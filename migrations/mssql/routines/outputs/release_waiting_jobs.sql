-- Makes due the jobs of a locked document that have no input left to wait for. Call it when a job that
-- keeps an output has ended, and its facts have made their jobs.
CREATE OR ALTER PROCEDURE mailroom.release_waiting_jobs @p_document_id uniqueidentifier AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME();
  UPDATE j SET awaits_input = 0, due_at = @now, lined_up_at = @now
  FROM mailroom.job j JOIN mailroom.document_version v ON v.id = j.version_id
  WHERE j.document_id = @p_document_id AND j.awaits_input = 1 AND j.status = 'queued'
    AND NOT EXISTS (SELECT 1 FROM mailroom.awaited_input a
      WHERE a.document_id = @p_document_id AND a.blob_id = v.blob_id AND a.kind = j.kind);
END;
