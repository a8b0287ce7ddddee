-- What to ask, and whom. No row without the lease, or if the delivery has been settled or its
-- destination changed since the admission. The cooldown starts again, since the job may have waited.
CREATE OR REPLACE FUNCTION open_delivery_check(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (
  id uuid, destination_id uuid, check_url varchar, sealed_secret varchar, old_sealed_secret varchar
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY UPDATE delivery_check c SET cooldown_until = clock_timestamp() + interval '60 seconds'
  FROM delivery d JOIN destination t ON t.id = d.destination_id
  WHERE c.job_id = v_job.id AND d.id = c.delivery_id AND t.revision = c.destination_revision
    AND t.url = d.url AND t.approved AND t.check_url IS NOT NULL
  RETURNING d.id, t.id, t.check_url, t.sealed_secret,
    CASE WHEN t.old_secret_until > now() THEN t.old_sealed_secret END;
END $$;

GRANT EXECUTE ON FUNCTION open_delivery_check TO mailroom_deliverer;
