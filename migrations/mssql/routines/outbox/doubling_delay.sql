-- The first delay in milliseconds, doubled up to a cap, with up to a quarter added at random. A
-- function may not draw a random number, so its caller passes one from 0 to 1.
CREATE OR ALTER FUNCTION mailroom.doubling_delay (
  @p_first_seconds int, @p_doublings int, @p_max_doublings int, @p_random float
) RETURNS int AS
BEGIN
  RETURN @p_first_seconds * 1e3 * (1 + @p_random / 4)
    * POWER(2, IIF(@p_doublings < @p_max_doublings, @p_doublings, @p_max_doublings));
END;
