-- Enters the platform's scope, which holds no workspace's documents, jobs or keys.
CREATE OR REPLACE FUNCTION enter_platform() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('mailroom.workspace_id', '', true),
    set_config('mailroom.background', 'platform', true);
END $$;
