-- The fact is read from the gate, not passed in: a clean result on marked bytes is still blocked.
CREATE OR REPLACE FUNCTION publish_verdict(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_gate text := (SELECT gate FROM gated_version WHERE id = p_job.version_id);
  v_fact text :=
    CASE v_gate WHEN 'open' THEN 'document_version.clean' ELSE 'document_version.blocked' END;
BEGIN
  IF v_gate IS NULL THEN RETURN; END IF;

  -- A client that polls with updatedSince should see the verdict. The revision stays.
  UPDATE document SET updated_at = now() WHERE id = p_job.document_id;
  IF v_gate <> 'open' THEN PERFORM withdraw_document_deliveries(p_job.document_id); END IF;
  PERFORM publish_fact(p_job, v_fact);
  PERFORM announce_verdict(p_job, v_fact);
  PERFORM send_hint('mailroom_verdict');
END $$;
