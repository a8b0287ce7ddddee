-- The version that a document serves, to try a rule on, and whether the rule's fact stands for it. No
-- row if there is no such document.
CREATE OR REPLACE FUNCTION read_trial_subject(
  p_workspace_id uuid, p_document_id uuid, p_fact text, p_with_text boolean
) RETURNS TABLE (subject text, has_happened boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT describe_subject(v.id, NULL, p_with_text), EXISTS (
    SELECT FROM standing_fact f WHERE f.document_id = d.id AND f.number = v.number AND f.fact = p_fact)
  FROM document_summary d
  JOIN document_version v ON v.document_id = d.id AND v.number = d.served_version
  WHERE d.id = p_document_id;
END $$;

GRANT EXECUTE ON FUNCTION read_trial_subject TO mailroom_api;
