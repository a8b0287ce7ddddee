-- Records a wake-up's first send. The dispatcher or the message's receiver may be the first to know.
CREATE OR ALTER PROCEDURE mailroom.note_dispatch @p_event_id uniqueidentifier AS
BEGIN
  DECLARE @job_id uniqueidentifier = (SELECT job_id FROM mailroom.outbox WHERE id = @p_event_id);
  UPDATE mailroom.outbox SET dispatched_at = SYSUTCDATETIME()
  WHERE id = @p_event_id AND purpose = 'wake_up' AND dispatched_at IS NULL;
  IF @@ROWCOUNT = 1 EXEC mailroom.append_job_event @job_id, 'job.dispatched';
END;
