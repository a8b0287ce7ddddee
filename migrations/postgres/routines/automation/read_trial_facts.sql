-- The facts of the version that a document serves, to try a rule on. No row if there is no such document.
CREATE OR REPLACE FUNCTION read_trial_facts(
  p_workspace_id uuid, p_document_id uuid, p_with_text boolean
) RETURNS TABLE (facts text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  facts := automation_facts((
    SELECT v.id FROM document_summary d
    JOIN document_version v ON v.document_id = d.id AND v.number = d.served_version
    WHERE d.id = p_document_id), NULL, p_with_text);
  IF facts IS NOT NULL THEN RETURN NEXT; END IF;
END $$;

GRANT EXECUTE ON FUNCTION read_trial_facts TO mailroom_api;
