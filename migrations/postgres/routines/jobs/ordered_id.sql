-- A random id whose first six bytes are the time. Open jobs then share a few pages of each index,
-- however many have finished. Never use it for a secret.
CREATE OR REPLACE FUNCTION ordered_id() RETURNS uuid
LANGUAGE sql AS $$
  SELECT encode(overlay(uuid_send(gen_random_uuid()) PLACING
    substring(int8send((date_part('epoch', clock_timestamp()) * 1000)::bigint) FROM 3)
    FROM 1 FOR 6), 'hex')::uuid;
$$;
