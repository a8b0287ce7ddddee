-- The one way into needs_attention, for crashes and reported failures alike. The subject, the job
-- and the alert commit together; the dispatcher takes the alert to the poison queue afterwards.
CREATE OR ALTER PROCEDURE mailroom.give_up_job @p_job_id uniqueidentifier AS
BEGIN
  EXEC mailroom.abandon_job @p_job_id, 'needs_attention';

  INSERT INTO mailroom.outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
  SELECT NEWID(), workspace_id, id, kind, 'needs_attention', 'background_job.needs_attention',
    'pending'
  FROM mailroom.job WHERE id = @p_job_id;
END;
