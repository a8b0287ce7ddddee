-- The wake-up has done its work, if there was one: free its place in the window.
CREATE OR ALTER PROCEDURE mailroom.close_wake_up @p_job_id uniqueidentifier AS
BEGIN
  DECLARE @event_id uniqueidentifier = (SELECT event_id FROM mailroom.job WHERE id = @p_job_id);
  DELETE FROM mailroom.outbox WHERE id = @event_id;
END;
