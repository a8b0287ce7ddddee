-- Whether a job of this kind is due, or has lost its worker.
CREATE OR REPLACE FUNCTION has_due_job(p_kind text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (least(
    (SELECT min(due_at) FROM job WHERE kind = p_kind AND status = 'queued'),
    (SELECT min(lease_until) FROM job WHERE kind = p_kind AND status = 'running')) <= now()) IS TRUE;
END $$;
