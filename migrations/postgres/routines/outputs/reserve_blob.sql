-- Names the blob of a file or a child before a byte of it is written, so that it is found however the
-- attempt ends. The kind's output decides where it goes, not the caller. Null without the lease.
CREATE OR REPLACE FUNCTION reserve_blob(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, OUT blob_id uuid
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  IF v_job.id IS NULL THEN RETURN; END IF;
  blob_id := gen_random_uuid();

  IF EXISTS (SELECT FROM job_kind WHERE kind = v_job.kind AND output = 'documents') THEN
    INSERT INTO upload (id, workspace_id, lease_until, job_id, lease_token)
    VALUES (blob_id, v_job.workspace_id, v_job.lease_until, v_job.id, p_token);
  ELSE
    PERFORM require_output(v_job, 'file');
    INSERT INTO output_blob (id, workspace_id, document_id, container)
    VALUES (blob_id, v_job.workspace_id, v_job.document_id, 'mailroom-' || v_job.kind);
  END IF;
END $$;

GRANT EXECUTE ON FUNCTION reserve_blob TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker;
