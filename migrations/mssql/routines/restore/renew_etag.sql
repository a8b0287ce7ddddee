-- Pins reads to a copy of the recorded bytes, given the digest that was just taken of that copy.
-- An upload's first ETag comes from the scanner alone.
CREATE OR ALTER PROCEDURE mailroom.renew_etag
  @p_workspace_id uniqueidentifier, @p_blob_id uniqueidentifier, @p_sha256 nvarchar(4000),
  @p_etag nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @renewed int;
  EXEC mailroom.enter_workspace @p_workspace_id;
  UPDATE mailroom.blob SET scanned_etag = @p_etag
  WHERE id = @p_blob_id AND sha256 = @p_sha256 AND scanned_etag IS NOT NULL;
  SET @renewed = @@ROWCOUNT;
  IF @renewed = 0
  BEGIN
    UPDATE mailroom.output_blob SET etag = @p_etag WHERE id = @p_blob_id AND sha256 = @p_sha256;
    SET @renewed = @@ROWCOUNT;
  END;
  IF @renewed = 0
  BEGIN
    UPDATE mailroom.report_execution SET etag = @p_etag
    WHERE artifact_id = @p_blob_id AND sha256 = @p_sha256 AND etag IS NOT NULL;
    SET @renewed = @@ROWCOUNT;
  END;
  SELECT CAST(@renewed AS bit) AS renewed;
END;
