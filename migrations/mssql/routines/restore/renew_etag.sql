-- Pins reads to a copy of the scanned bytes, given the digest that was just taken of that copy.
-- A blob's first ETag comes from the scanner alone.
CREATE OR ALTER PROCEDURE mailroom.renew_etag
  @p_workspace_id uniqueidentifier, @p_blob_id uniqueidentifier, @p_sha256 nvarchar(4000),
  @p_etag nvarchar(4000)
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  EXEC mailroom.enter_workspace @p_workspace_id;
  UPDATE mailroom.blob SET scanned_etag = @p_etag
  WHERE id = @p_blob_id AND sha256 = @p_sha256 AND scanned_etag IS NOT NULL;
  SELECT CAST(@@ROWCOUNT AS bit) AS renewed;
END;
