-- Enters the platform's scope, which holds no workspace's documents, jobs or keys.
CREATE OR REPLACE FUNCTION enter_platform() RETURNS text
LANGUAGE sql AS $$
  SELECT set_config('mailroom.workspace_id', '', true)
    || set_config('mailroom.background', 'platform', true);
$$;
