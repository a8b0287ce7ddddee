-- The only way to bytes that are not yet clean. Returns no row without the version's own lease.
-- It pins the upload policy, so that the verdict is judged by the one that the scanner was told of.
CREATE OR REPLACE FUNCTION begin_scan(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (
  blob_id uuid, size bigint, sha256 varchar, origin varchar, age_ms bigint, file_name varchar,
  allow_active_content boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- Each new connection would otherwise plan every statement six times.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_policy upload_policy;
BEGIN
  PERFORM commit_lazily();
  SELECT * INTO v_policy FROM upload_policy WHERE workspace_id = p_workspace_id
  ORDER BY revision DESC LIMIT 1;

  RETURN QUERY UPDATE document_version v
  SET security_status = 'scanning', policy_revision = v_policy.revision
  FROM blob b, document d
  WHERE v.id = v_job.version_id AND v.job_id = v_job.id AND b.id = v.blob_id AND d.id = v.document_id
  RETURNING b.id, b.size, b.sha256, v.origin,
    (extract(epoch FROM now() - v.created_at) * 1000)::bigint,
    coalesce(v.file_name, d.name), coalesce(v_policy.allow_active_content, true);
END $$;

GRANT EXECUTE ON FUNCTION begin_scan TO mailroom_scanner;
