-- An operator's rescan of some of a document's versions, [number], unless it has gained one since
-- find_rescans saw it. An appeal may lift a blob's mark, so no app is ever granted this routine.
CREATE OR REPLACE FUNCTION start_rescans(
  p_workspace_id uuid, p_document_id uuid, p_current_version integer, p_numbers json,
  p_appeal boolean, p_correlation_id uuid, OUT started boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_numbers integer[] := ARRAY(SELECT value::integer FROM json_array_elements_text(p_numbers));
  v_version document_version;
  v_job_id uuid;
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  started := (lock_document(p_document_id)).current_version IS NOT DISTINCT FROM p_current_version;
  IF NOT started THEN RETURN; END IF;

  -- The current bytes always go last, or rescanning older ones would make those current.
  FOR v_version IN
    SELECT * FROM document_version
    WHERE document_id = p_document_id AND number = ANY (v_numbers || p_current_version)
    ORDER BY number
  LOOP
    v_job_id := add_rescan_version(v_version, p_correlation_id);
    IF p_appeal AND v_version.number = ANY (v_numbers) THEN
      UPDATE blob SET appeal_job_id = v_job_id WHERE id = v_version.blob_id;
    END IF;
  END LOOP;
END $$;
