-- Puts the job back in the backlog until its due_at, and voids any dispatcher's claim on its row.
CREATE OR ALTER PROCEDURE mailroom.requeue_job @p_job_id uniqueidentifier AS
BEGIN
  UPDATE mailroom.job SET status = 'queued', lease_token = NULL, lease_until = NULL
  WHERE id = @p_job_id;

  UPDATE o SET status = 'waiting', due_at = j.due_at, sends = 0, failures = 0,
    claim_token = NULL, claim_until = NULL
  FROM mailroom.outbox o JOIN mailroom.job j ON j.event_id = o.id
  WHERE j.id = @p_job_id;
END;
