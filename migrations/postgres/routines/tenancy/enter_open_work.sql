-- Enters the scope in which a worker's routine can find open jobs, in any workspace, and nothing else.
CREATE OR REPLACE FUNCTION enter_open_work() RETURNS text
LANGUAGE sql AS $$
  SELECT set_config('mailroom.workspace_id', '', true)
    || set_config('mailroom.background', 'work', true);
$$;
