-- The job for a deleted workspace's next batch. An upload under way usually stops well before its lease
-- ends, so while there is one the batches come a second apart.
CREATE OR REPLACE FUNCTION enqueue_workspace_purge(p_workspace_id uuid, p_correlation_id uuid)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM enqueue_job(p_workspace_id, gen_random_uuid(), 'purge', 'workspace.deleted', NULL, NULL,
    p_correlation_id, NULL, p_must_finish => true,
    p_not_before => greatest(
      (SELECT max(writes_until) FROM late_writer WHERE workspace_id = p_workspace_id),
      (SELECT now() + interval '1 second' FROM upload
        WHERE workspace_id = p_workspace_id AND lease_until > now() LIMIT 1)));
END $$;
