-- Wears down the text of the job's document, or of @p_document_ids, provided that it is deleted. A long
-- one would hold up the purge's last call. `more` is false without the lease.
CREATE OR ALTER PROCEDURE mailroom.erase_some_text
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_document_ids nvarchar(max)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @deleted int;
  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;

  -- Each part takes hundreds of index rows with it, and 5,000 locks become one on the table.
  DELETE TOP (4) p FROM mailroom.text_page p JOIN mailroom.document d ON d.id = p.document_id
  WHERE @held = 1 AND d.deleted_at IS NOT NULL AND d.id IN (
    SELECT document_id FROM mailroom.job WHERE id = @p_job_id
    UNION ALL
    SELECT given.id FROM OPENJSON(@p_document_ids) WITH (id uniqueidentifier '$') given)
  OPTION (LOOP JOIN);
  SET @deleted = @@ROWCOUNT;
  COMMIT;
  SELECT CAST(IIF(@deleted = 4, 1, 0) AS bit) AS more;
END;
GO

GRANT EXECUTE ON mailroom.erase_some_text TO mailroom_purger;
