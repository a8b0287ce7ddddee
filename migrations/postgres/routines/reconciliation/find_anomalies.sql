-- One check's oldest rows, each with the count of them all.
CREATE OR REPLACE FUNCTION find_anomalies(p_code text, p_grace_seconds integer, p_limit integer)
RETURNS TABLE (total bigint, age_seconds bigint, workspace_id uuid, subject_id uuid, kind varchar)
-- A plan made for the one code leaves every other branch of the view out.
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT count(*) OVER (), greatest(0, extract(epoch FROM now() - a.since))::bigint,
    a.workspace_id, a.subject_id, a.kind::varchar
  FROM anomaly a
  WHERE a.code = p_code AND (NOT a.graced OR a.since < now() - make_interval(secs => p_grace_seconds))
  ORDER BY a.since LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION find_anomalies TO mailroom_reconciler;
