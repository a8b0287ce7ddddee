-- Why a scanned version falls outside the upload policy that begin_scan pinned, or null. A file that
-- would open without having been examined for active content is taken to have some.
CREATE OR ALTER PROCEDURE mailroom.judge_upload
  @p_version_id uniqueidentifier, @p_status nvarchar(4000), @p_active_content bit,
  @p_rejection nvarchar(64) OUTPUT
AS
BEGIN
  DECLARE @allowed_types nvarchar(max), @allow_active_content bit, @media_type nvarchar(128),
    @name nvarchar(510), @text_type nvarchar(128);
  SET @p_rejection = NULL;

  SELECT @allowed_types = p.allowed_types, @allow_active_content = p.allow_active_content,
    @media_type = LOWER(TRIM(LEFT(b.content_type, CHARINDEX(N';', b.content_type + N';') - 1))),
    @name = LOWER(COALESCE(v.file_name, d.name))
  FROM mailroom.document_version v
  JOIN mailroom.upload_policy p ON p.workspace_id = v.workspace_id AND p.revision = v.policy_revision
  JOIN mailroom.blob b ON b.id = v.blob_id
  JOIN mailroom.document d ON d.id = v.document_id
  WHERE v.id = @p_version_id;
  IF @media_type IS NULL OR @p_status = 'malicious' RETURN;

  -- Bytes show only that a file is plain text. Which kind it is meant as, its name says.
  IF @media_type = N'text/plain'
    SET @text_type = CASE
      WHEN @name LIKE N'%.csv' THEN N'text/csv'
      WHEN @name LIKE N'%.tsv' THEN N'text/tab-separated-values'
      WHEN @name LIKE N'%.md' THEN N'text/markdown'
      WHEN @name LIKE N'%.json' THEN N'application/json'
    END;

  IF @allowed_types IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM OPENJSON(@allowed_types) WITH (pattern nvarchar(256) '$') allowed
    WHERE allowed.pattern COLLATE Latin1_General_100_BIN2
      IN (@media_type, @text_type, LEFT(@media_type, CHARINDEX(N'/', @media_type)) + N'*'))
    SET @p_rejection = 'type_not_allowed';
  ELSE IF @allow_active_content = 0 AND COALESCE(@p_active_content, IIF(@p_status = 'clean', 1, 0)) = 1
    SET @p_rejection = 'active_content';
END;
