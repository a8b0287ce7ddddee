CREATE OR ALTER PROCEDURE mailroom.require_output @p_kind nvarchar(40), @p_output nvarchar(16) AS
BEGIN
  IF NOT EXISTS (SELECT 1 FROM mailroom.job_kind WHERE kind = @p_kind AND output = @p_output)
  BEGIN
    DECLARE @message nvarchar(2048) =
      CONCAT(N'permission denied: ', @p_kind, N' jobs store no ', @p_output);
    THROW 50000, @message, 1;
  END;
END;
