-- Stores a signed grant, in the transaction that makes its job.
CREATE OR REPLACE FUNCTION issue_grant(
  p_workspace_id uuid, p_grant_id uuid, p_job_id uuid, p_operation text, p_signed text,
  p_expires_at timestamptz, p_actor text
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO capability_grant (id, workspace_id, job_id, operation, signed, expires_at)
  VALUES (p_grant_id, p_workspace_id, p_job_id, p_operation, p_signed, p_expires_at);
  PERFORM note_grant_event(p_grant_id, 'Issued', NULL, p_actor);
END $$;
