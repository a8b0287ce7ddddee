-- Opens a verified artifact to download, and announces it to a webhook that is still the one that
-- was approved. The delivery's id is the execution's.
CREATE OR REPLACE FUNCTION release_report(p_report_id uuid, p_etag text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_report report;
  v_execution report_execution;
  v_unchanged boolean;
BEGIN
  SELECT * INTO v_report FROM report WHERE id = p_report_id;
  UPDATE report_execution SET etag = p_etag WHERE report_id = p_report_id
  RETURNING * INTO v_execution;

  SELECT t.revision = c.destination_revision INTO v_unchanged FROM destination t, report_decision c
  WHERE t.id = v_report.destination_id AND t.type = 'webhook' AND c.id = v_execution.decision_id;

  IF v_unchanged THEN
    PERFORM enqueue_delivery(v_report.workspace_id, v_execution.id, v_report.destination_id,
      v_report.document_id, NULL, 'report.completed', json_build_object(
        'type', 'report.completed',
        'timestamp', to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
        'data', json_build_object('workspaceId', v_report.workspace_id,
          'documentId', v_report.document_id, 'jobId', v_report.id, 'executionId', v_execution.id,
          'artifactId', v_execution.artifact_id, 'format', v_report.format,
          'size', v_execution.size, 'sha256', v_execution.sha256))::text,
      v_report.correlation_id);
    PERFORM note_grant_event(v_report.grant_id, 'announced', NULL, NULL);
  ELSIF NOT v_unchanged THEN
    PERFORM note_grant_event(v_report.grant_id, 'not_announced', 'destination_stale', NULL);
  END IF;
END $$;
