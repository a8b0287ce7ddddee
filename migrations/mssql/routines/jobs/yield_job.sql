-- Has a new job wait behind those that do not yield. fill_window says how far.
CREATE OR ALTER PROCEDURE mailroom.yield_job @p_job_id uniqueidentifier AS
BEGIN
  UPDATE mailroom.outbox SET yields = 1 WHERE job_id = @p_job_id;
END;
