-- Ends a job with the children that it has written, [{"place", "blobId", "name", "words", "size",
-- "sha256", "nameSha256"}]: all of them with their scan jobs, and the output that lists them. With a
-- refusal it changes nothing, and the job is still the caller's to end.
CREATE OR ALTER PROCEDURE mailroom.complete_with_documents
  @p_workspace_id uniqueidentifier, @p_job_id uniqueidentifier, @p_token uniqueidentifier,
  @p_children nvarchar(max), @p_stored_bytes bigint, @p_backlog int, @p_handler_revision int
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  DECLARE @held bit, @refusal nvarchar(64), @detail nvarchar(300), @free_documents int,
    @free_bytes bigint, @document_id uniqueidentifier, @kind nvarchar(40),
    @correlation_id uniqueidentifier, @low_priority bit, @is_live bit,
    @source_blob_id uniqueidentifier, @root_blob_id uniqueidentifier, @depth int,
    @resource nvarchar(255), @locked int, @places nvarchar(max), @documents int, @bytes bigint,
    @last_position int, @place int, @child_id uniqueidentifier, @blob_id uniqueidentifier,
    @words nvarchar(max), @body nvarchar(max), @fact_id bigint, @scan_id uniqueidentifier,
    @now datetime2(3) = SYSUTCDATETIME();
  DECLARE @given TABLE (place int NOT NULL PRIMARY KEY, blob_id uniqueidentifier NOT NULL,
    name nvarchar(4000) NOT NULL, words nvarchar(max) NOT NULL, size bigint NOT NULL,
    sha256 nvarchar(4000) NOT NULL, name_sha256 nvarchar(4000) NOT NULL, child_id uniqueidentifier NULL);
  INSERT INTO @given (place, blob_id, name, words, size, sha256, name_sha256)
  SELECT c.place, c.blob_id, c.name, c.words, c.size, c.sha256, c.name_sha256
  FROM OPENJSON(@p_children) WITH (place int '$.place', blob_id uniqueidentifier '$.blobId',
    name nvarchar(4000) '$.name', words nvarchar(max) '$.words' AS JSON, size bigint '$.size',
    sha256 nvarchar(4000) '$.sha256', name_sha256 nvarchar(4000) '$.nameSha256') c;

  BEGIN TRANSACTION;
  EXEC mailroom.lock_leased_job @p_workspace_id, @p_job_id, @p_token, @held OUTPUT;
  IF @held = 1
  BEGIN
    SELECT @document_id = j.document_id, @kind = j.kind, @correlation_id = j.correlation_id,
      @low_priority = j.low_priority, @is_live = j.is_live, @source_blob_id = p.source_blob_id,
      @root_blob_id = p.root_blob_id, @depth = p.depth
    FROM mailroom.job j LEFT JOIN mailroom.place_of_children p ON p.version_id = j.version_id
    WHERE j.id = @p_job_id;
    EXEC mailroom.require_output @kind, 'documents';
    IF @source_blob_id IS NULL SET @refusal = 'content_blocked';
  END;

  IF @held = 1 AND @refusal IS NULL
  BEGIN
    -- Jobs on other branches draw on the same limits. Locking the root's document would be out of order.
    SET @resource = CONCAT(N'children of ', @root_blob_id);
    EXEC @locked = sys.sp_getapplock @Resource = @resource, @LockMode = 'Exclusive';
    IF @locked < 0 THROW 50000, 'The lock on the tree could not be taken.', 1;

    EXEC mailroom.unmade_children @document_id, @source_blob_id, @kind, @p_children, @places OUTPUT;
    UPDATE @given SET child_id = NEWID()
    WHERE place IN (SELECT CAST(value AS int) FROM OPENJSON(@places));
    SELECT @documents = COUNT(*), @bytes = COALESCE(SUM(size), 0),
      @last_position = COALESCE(MAX(position), 0)
    FROM mailroom.child_blob
    WHERE document_id = @document_id AND source_blob_id = @source_blob_id AND kind = @kind;
    IF EXISTS (SELECT 1 FROM @given WHERE child_id IS NOT NULL)
    BEGIN
      SELECT @documents = @documents + COUNT(*), @bytes = @bytes + SUM(size)
      FROM @given WHERE child_id IS NOT NULL;
      EXEC mailroom.judge_children @p_job_id, @documents, @bytes, @p_stored_bytes, @p_backlog,
        @refusal OUTPUT, @detail OUTPUT, @free_documents OUTPUT, @free_bytes OUTPUT;
    END;
  END;

  IF @held = 1 AND @refusal IS NULL
  BEGIN
    SELECT @documents = COUNT(*) FROM @given;
    DELETE u FROM @given g JOIN mailroom.upload u ON u.id = g.blob_id WHERE u.lease_token = @p_token
    OPTION (LOOP JOIN);
    IF @@ROWCOUNT <> @documents THROW 50000, N'Each child needs a reserved name of its own.', 1;

    INSERT INTO mailroom.document
      (id, workspace_id, parent_id, name, classification, fields, created_at, updated_at, hold,
        ancestor_expires_at, ancestor_uploaded_at, ancestor_blocked_at)
    SELECT g.child_id, d.workspace_id, d.id, g.name, d.classification, N'{}', @now, @now,
      CASE WHEN d.hold IN ('own', 'ancestor') THEN 'ancestor' END, p.expires_at, p.uploaded_at, p.blocked_at
    FROM @given g JOIN mailroom.document d ON d.id = @document_id
    JOIN mailroom.passed_on_dates p ON p.id = d.id WHERE g.child_id IS NOT NULL
    OPTION (LOOP JOIN);
    -- Its scan tells the type.
    INSERT INTO mailroom.blob (id, workspace_id, document_id, size, sha256, content_type)
    SELECT blob_id, @p_workspace_id, child_id, size, sha256, N'application/octet-stream'
    FROM @given WHERE child_id IS NOT NULL OPTION (LOOP JOIN);
    INSERT INTO mailroom.child_blob (blob_id, child_id, workspace_id, document_id, source_blob_id, kind,
      root_blob_id, depth, position, size, sha256, name_sha256)
    SELECT blob_id, child_id, @p_workspace_id, @document_id, @source_blob_id, @kind, @root_blob_id,
      @depth, @last_position + place, size, sha256, name_sha256
    FROM @given WHERE child_id IS NOT NULL OPTION (LOOP JOIN);
    INSERT INTO mailroom.discarded_blob (id, workspace_id, container)
    SELECT blob_id, @p_workspace_id, N'mailroom-uploads' FROM @given WHERE child_id IS NULL
    OPTION (LOOP JOIN);

    SELECT @body = CONCAT(N'{"documents":[', STRING_AGG(CAST(CONCAT(
      N'{"id":"', LOWER(CAST(d.id AS nvarchar(36))), N'","name":"', STRING_ESCAPE(d.name, 'json'),
      N'","size":', c.size, N'}') AS nvarchar(max)), N',') WITHIN GROUP (ORDER BY c.position), N']}')
    FROM mailroom.child_blob c JOIN mailroom.document d ON d.id = c.child_id
    WHERE c.document_id = @document_id AND c.source_blob_id = @source_blob_id AND c.kind = @kind
      AND d.deleted_at IS NULL;
    EXEC mailroom.store_output @p_job_id, @p_handler_revision, @p_body = @body;

    SELECT @fact_id = MAX(id) FROM mailroom.event
    WHERE document_id = @document_id AND job_id = @p_job_id AND action = CONCAT(N'output.', @kind);
    SELECT @place = MIN(place) FROM @given WHERE child_id IS NOT NULL;
    WHILE @place IS NOT NULL
    BEGIN
      SELECT @child_id = child_id, @blob_id = blob_id, @words = words FROM @given WHERE place = @place;
      EXEC mailroom.set_tags_and_words @p_workspace_id, @child_id, NULL, @words;
      EXEC mailroom.add_pending_version @p_workspace_id, @child_id, 'upload', @blob_id, NULL,
        @correlation_id, NULL, @scan_id OUTPUT, @p_cause_id = @fact_id,
        @p_low_priority = @low_priority, @p_is_live = @is_live;
      SET @place = (SELECT MIN(place) FROM @given WHERE child_id IS NOT NULL AND place > @place);
    END;
  END;
  COMMIT;
  SELECT @held AS held, @refusal AS refusal, @detail AS detail;
END;
GO

GRANT EXECUTE ON mailroom.complete_with_documents TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker;
