-- Gives a locked webhook a new secret, and keeps the one that it had for so many seconds. With no
-- new secret, it can only bring the end of the old one nearer.
CREATE OR ALTER PROCEDURE mailroom.replace_secret
  @p_id uniqueidentifier, @p_sealed_secret nvarchar(4000), @p_keep_old_seconds int
AS
BEGIN
  DECLARE @until datetime2(3) = DATEADD(second, @p_keep_old_seconds, SYSUTCDATETIME());
  UPDATE mailroom.destination
  SET sealed_secret = @p_sealed_secret, old_sealed_secret = sealed_secret, old_secret_until = @until
  WHERE id = @p_id AND @p_sealed_secret IS NOT NULL;
  UPDATE mailroom.destination SET old_secret_until = @until
  WHERE id = @p_id AND old_secret_until > @until;
  UPDATE mailroom.destination SET old_sealed_secret = NULL, old_secret_until = NULL
  WHERE id = @p_id AND (@p_keep_old_seconds = 0 OR old_secret_until <= SYSUTCDATETIME());
END;
