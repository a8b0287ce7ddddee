-- A workspace's live leases of one kind. The workspace is left out of the WHERE clause, since its
-- index would lead through the whole backlog.
CREATE OR REPLACE FUNCTION count_leases(p_workspace_id uuid, p_kind text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := clock_timestamp();
BEGIN
  RETURN (SELECT count(*) FILTER (WHERE workspace_id = p_workspace_id) FROM job
    WHERE kind = p_kind AND status = 'running' AND lease_until > v_now);
END $$;
