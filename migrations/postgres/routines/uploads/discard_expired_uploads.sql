-- Discards the uploads in view whose leases have run out. Whoever deletes an upload's row decides its
-- blob's fate, so one that is being accepted at this moment is either kept or refused whole.
CREATE OR REPLACE FUNCTION discard_expired_uploads() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM discard_upload(id) FROM unnest(ARRAY(
    SELECT id FROM upload WHERE lease_until < now() LIMIT 1000 FOR UPDATE SKIP LOCKED)) id;
END $$;
