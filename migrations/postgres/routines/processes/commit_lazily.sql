-- Lets this transaction commit without waiting for the disk. It is only for writes whose loss in a
-- crash costs nothing but a duplicate message: never for an upload, an attempt or an outcome.
CREATE OR REPLACE FUNCTION commit_lazily() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true);
END $$;
