-- The wake-up has done its work: free its place in the window for the next in the backlog.
CREATE OR ALTER PROCEDURE mailroom.close_wake_up @p_job_id uniqueidentifier AS
BEGIN
  DECLARE @event_id uniqueidentifier = (SELECT event_id FROM mailroom.job WHERE id = @p_job_id);
  UPDATE mailroom.outbox SET status = 'done', claim_token = NULL, claim_until = NULL
  WHERE id = @event_id AND status <> 'done';
END;
