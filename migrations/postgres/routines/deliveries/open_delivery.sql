-- What to send and where, or why not to. No row without the lease, or once the delivery is settled.
CREATE OR REPLACE FUNCTION open_delivery(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (
  id uuid, body text, destination_id uuid, revision integer, url varchar, sealed_secret varchar,
  old_sealed_secret varchar, job_age_seconds integer, refusal text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT d.id, d.body, t.id, t.revision, t.url, t.sealed_secret,
    CASE WHEN t.old_secret_until > now() THEN t.old_sealed_secret END,
    extract(epoch FROM now() - v_job.created_at)::integer,
    coalesce((SELECT b.reason FROM barred_delivery b WHERE b.id = d.id),
      -- An earlier attempt counted on an idempotence that has since been withdrawn.
      CASE WHEN NOT t.idempotent AND d.in_doubt_since IS NOT NULL THEN 'outcome_unknown' END)
  FROM delivery d JOIN destination t ON t.id = d.destination_id
  WHERE d.job_id = v_job.id AND d.status = 'pending';
END $$;

GRANT EXECUTE ON FUNCTION open_delivery TO mailroom_deliverer;
