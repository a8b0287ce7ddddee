-- Begins each key of the indexes, so that a search reads past no other workspace's entries.
CREATE OR REPLACE FUNCTION key_prefix(p_workspace_id uuid) RETURNS text
LANGUAGE sql IMMUTABLE AS $$ SELECT right(p_workspace_id::text, 6) $$;
