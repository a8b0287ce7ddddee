-- The first delay, doubled up to a cap, with up to a quarter added at random.
CREATE OR REPLACE FUNCTION doubling_delay(
  p_first_seconds integer, p_doublings integer, p_max_doublings integer
) RETURNS interval
LANGUAGE sql AS $$
  SELECT make_interval(
    secs => p_first_seconds * 2 ^ least(p_doublings, p_max_doublings) * (1 + random() / 4));
$$;
