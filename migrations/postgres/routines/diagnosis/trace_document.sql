-- A document's newest jobs.
CREATE OR REPLACE FUNCTION trace_document(p_workspace_id uuid, p_document_id uuid, p_limit integer)
RETURNS SETOF job_trace
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT * FROM job_trace WHERE document_id = p_document_id
  ORDER BY created_at DESC, id DESC LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION trace_document TO mailroom_api;
