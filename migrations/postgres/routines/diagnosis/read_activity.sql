-- One row for each of a workspace's last p_buckets spans of time, oldest first. The last is still
-- filling. `backlog` is the jobs open at a span's end, counted back from those open now.
CREATE OR REPLACE FUNCTION read_activity(
  p_workspace_id uuid, p_bucket_seconds integer, p_buckets integer
) RETURNS TABLE (
  starts_at timestamptz, clean integer, blocked integer, median_ms bigint, p95_ms bigint,
  backlog integer
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  v_step interval := make_interval(secs => p_bucket_seconds);
  v_last timestamptz := date_bin(v_step, now(), to_timestamp(0));
  v_first timestamptz := v_last - (p_buckets - 1) * v_step;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY
  WITH verdicts AS (
    SELECT date_bin(v_step, scanned_at, v_first) AS bucket, count(*) AS total,
      count(*) FILTER (WHERE security_status = 'clean') AS passed,
      percentile_disc(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY scanned_at - created_at) AS took
    FROM document_version WHERE workspace_id = p_workspace_id AND scanned_at >= v_first GROUP BY 1
  -- Inlined, this would be counted again for every span.
  ), growth AS MATERIALIZED (
    SELECT bucket, sum(change) AS change FROM (
      SELECT date_bin(v_step, created_at, v_first) AS bucket, 1 AS change FROM job
      WHERE workspace_id = p_workspace_id AND created_at >= v_first
      UNION ALL
      SELECT date_bin(v_step, finished_at, v_first), -1 FROM job
      WHERE workspace_id = p_workspace_id AND finished_at >= v_first
    ) changes GROUP BY 1
  )
  SELECT b.bucket, coalesce(v.passed, 0)::integer, coalesce(v.total - v.passed, 0)::integer,
    (extract(epoch FROM v.took[1]) * 1000)::bigint, (extract(epoch FROM v.took[2]) * 1000)::bigint,
    ((SELECT count(*) FROM job
        WHERE workspace_id = p_workspace_id AND status IN ('queued', 'running'))
      - (SELECT coalesce(sum(g.change), 0) FROM growth g WHERE g.bucket > b.bucket))::integer
  FROM generate_series(v_first, v_last, v_step) AS b (bucket)
  LEFT JOIN verdicts v ON v.bucket = b.bucket
  ORDER BY b.bucket;
END $$;

GRANT EXECUTE ON FUNCTION read_activity TO mailroom_api;
