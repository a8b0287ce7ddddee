-- Keeps the decision on a request that was denied or deferred.
CREATE OR REPLACE FUNCTION decline_report(p_workspace_id uuid, p_decision json) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  PERFORM insert_report_decision(p_workspace_id, NULL, 'request', p_decision);
  PERFORM append_event(p_workspace_id, 'report.declined', NULL, d.id, d.outcome, d."reasonCode")
  FROM json_to_recordset(p_decision) AS d (id uuid, outcome text, "reasonCode" text);
END $$;

GRANT EXECUTE ON FUNCTION decline_report TO mailroom_api;
