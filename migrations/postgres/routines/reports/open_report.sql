-- The stored job and its signed grant, for the worker to hold against each other. No row without
-- the lease; nulls if the job has no report or no grant.
CREATE OR REPLACE FUNCTION open_report(p_workspace_id uuid, p_job_id uuid, p_token uuid)
RETURNS TABLE (
  read_at timestamptz, operation varchar, resource_id uuid, correlation_id uuid, grant_id uuid,
  signed text, decision_id uuid, requested_by varchar, resource_revision integer,
  report_type varchar, format varchar, destination_id uuid, purpose_code varchar,
  intent_digest varchar, intent_version varchar
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
BEGIN
  RETURN QUERY SELECT clock_timestamp(), j.event_type, r.document_id, j.correlation_id, g.id,
    g.signed, r.decision_id, r.requested_by, r.resource_revision, r.report_type, r.format,
    r.destination_id, r.purpose_code, r.intent_digest, r.intent_version
  FROM job j
  LEFT JOIN report r ON r.id = j.id AND r.document_id = j.document_id
  LEFT JOIN capability_grant g ON g.job_id = j.id AND g.id = r.grant_id
  WHERE j.id = v_job.id;
END $$;

GRANT EXECUTE ON FUNCTION open_report TO mailroom_reporter;
