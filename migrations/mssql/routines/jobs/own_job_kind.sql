-- The kind's state, provided that the map gives this kind to the calling login.
CREATE OR ALTER PROCEDURE mailroom.own_job_kind
  @p_kind nvarchar(4000), @p_state nvarchar(16) OUTPUT
AS
BEGIN
  SET @p_state = (
    SELECT state FROM mailroom.job_kind
    WHERE kind = @p_kind AND IS_ROLEMEMBER(role_name, ORIGINAL_LOGIN()) = 1);
  IF @p_state IS NULL
  BEGIN
    DECLARE @message nvarchar(2048) =
      CONCAT(N'permission denied: ', ORIGINAL_LOGIN(), N' may not run ', @p_kind, N' jobs');
    THROW 50403, @message, 1;
  END;
END;
