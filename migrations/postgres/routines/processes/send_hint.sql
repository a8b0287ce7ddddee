-- Wakes a channel's listeners at the commit, unless another open transaction is about to.
-- Transactions that notify commit one at a time, each with its own wait for the disk; the rest share
-- one. A listener looks again soon after a hint, for those that commit just behind it.
CREATE OR REPLACE FUNCTION send_hint(p_channel text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF pg_try_advisory_xact_lock(hashtextextended(p_channel, 0)) THEN
    PERFORM pg_notify(p_channel, '');
  END IF;
END $$;
