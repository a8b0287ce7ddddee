-- Whether the job's document is locked now, as ending the job needs. It never waits, since a direct
-- claim holds the job already, and whoever holds the document may be waiting for that.
CREATE OR ALTER PROCEDURE mailroom.try_lock_subject @p_job_id uniqueidentifier, @p_locked bit OUTPUT AS
BEGIN
  DECLARE @document_id uniqueidentifier = (SELECT document_id FROM mailroom.job WHERE id = @p_job_id);
  SET @p_locked = IIF(@document_id IS NULL, 1, 0);
  SELECT @p_locked = 1
  FROM mailroom.document WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, INDEX (document_pkey))
  WHERE id = @document_id;
END;
