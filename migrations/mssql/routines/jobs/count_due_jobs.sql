-- How many queued jobs of a kind are due, counting no further than the limit.
CREATE OR ALTER PROCEDURE mailroom.count_due_jobs
  @p_kind nvarchar(40), @p_limit int, @p_count int OUTPUT
AS
BEGIN
  SELECT @p_count = COUNT(*) FROM (
    SELECT TOP (@p_limit) id FROM mailroom.due_job WHERE kind = @p_kind) due;
END;
