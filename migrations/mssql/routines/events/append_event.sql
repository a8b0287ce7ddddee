-- Appends an event in the caller's transaction, and gives its id. Only the API may name an actor
-- other than itself, since only it acts for others.
CREATE OR ALTER PROCEDURE mailroom.append_event
  @p_workspace_id uniqueidentifier, @p_action nvarchar(4000), @p_document_id uniqueidentifier = NULL,
  @p_subject_id uniqueidentifier = NULL, @p_code nvarchar(4000) = NULL,
  @p_reason nvarchar(4000) = NULL, @p_version_id uniqueidentifier = NULL,
  @p_job_id uniqueidentifier = NULL, @p_kind nvarchar(4000) = NULL, @p_cause_id bigint = NULL,
  @p_attempt int = NULL, @p_started_at datetime2(3) = NULL, @p_backlog_change int = 0,
  @p_event_id bigint = NULL OUTPUT
AS
BEGIN
  DECLARE @locked uniqueidentifier,
    @named nvarchar(4000) = CAST(SESSION_CONTEXT(N'mailroom.actor') AS nvarchar(4000));
  DECLARE @actor nvarchar(4000) = CASE
    WHEN IS_ROLEMEMBER(N'db_owner', ORIGINAL_LOGIN()) = 1 THEN N'operator'
    WHEN @named IS NOT NULL AND IS_ROLEMEMBER(N'mailroom_api', ORIGINAL_LOGIN()) = 1 THEN @named
    ELSE ORIGINAL_LOGIN()
  END;
  -- In place of a foreign key, so that a workspace's purge leaves none behind.
  IF @p_document_id IS NULL
    SELECT @locked = id FROM mailroom.workspace WITH (REPEATABLEREAD, INDEX (workspace_pkey))
    WHERE id = @p_workspace_id;

  INSERT INTO mailroom.event (workspace_id, action, actor, cause_id, document_id, version_id, job_id,
    kind, subject_id, code, reason, attempt, started_at, backlog_change)
  VALUES (@p_workspace_id, @p_action, @actor, @p_cause_id, @p_document_id, @p_version_id, @p_job_id,
    @p_kind, @p_subject_id, @p_code, @p_reason, @p_attempt, @p_started_at, @p_backlog_change);
  SET @p_event_id = SCOPE_IDENTITY();
END;
