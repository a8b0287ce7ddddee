-- The report kind's on_retry. A new job needs a new grant, and only a request can get one.
CREATE OR ALTER PROCEDURE mailroom.retry_report
  @p_job_id uniqueidentifier, @p_correlation_id uniqueidentifier,
  @p_outcome nvarchar(32) OUTPUT, @p_next_job_id uniqueidentifier OUTPUT
AS
BEGIN
  SET @p_outcome = 'needs_new_request';
END;
