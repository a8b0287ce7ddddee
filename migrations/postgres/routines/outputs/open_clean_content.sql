-- Returns no row without the lease, and a null blob_id if the gate is closed.
CREATE OR REPLACE FUNCTION open_clean_content(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (blob_id uuid, etag varchar, content_type varchar, size bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- Each new connection would otherwise plan every statement six times.
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  IF v_job.id IS NULL THEN RETURN; END IF;

  SELECT g.blob_id, g.etag, g.content_type, g.size INTO blob_id, etag, content_type, size
  FROM gated_version g WHERE g.id = v_job.version_id;
  RETURN NEXT;
END $$;

GRANT EXECUTE ON FUNCTION open_clean_content TO mailroom_content_worker, mailroom_extractor;
