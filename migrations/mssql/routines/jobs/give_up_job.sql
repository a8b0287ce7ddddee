-- The one way into needs_attention, for crashes and reported failures alike. The subject, the job
-- and the alert commit together; the dispatcher takes the alert to the poison queue afterwards.
CREATE OR ALTER PROCEDURE mailroom.give_up_job @p_job_id uniqueidentifier AS
BEGIN
  DECLARE @on_abandon nvarchar(300) = (
    SELECT N'mailroom.' + QUOTENAME(k.on_abandon)
    FROM mailroom.job j JOIN mailroom.job_kind k ON k.kind = j.kind WHERE j.id = @p_job_id);

  UPDATE mailroom.job SET last_error_category = CASE
    WHEN effect_started_at IS NOT NULL THEN 'outcome_unknown'
    ELSE COALESCE(last_error_category, 'attempts_exhausted')
  END
  WHERE id = @p_job_id;

  IF @on_abandon IS NOT NULL EXEC @on_abandon @p_job_id;
  EXEC mailroom.finish_job @p_job_id, 'needs_attention';

  INSERT INTO mailroom.outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
  SELECT NEWID(), workspace_id, id, kind, 'needs_attention', 'background_job.needs_attention',
    'pending'
  FROM mailroom.job WHERE id = @p_job_id;
END;
