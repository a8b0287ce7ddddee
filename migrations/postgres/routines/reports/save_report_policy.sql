-- Adds the policy's next revision, unless another edit has done so first.
CREATE OR REPLACE FUNCTION save_report_policy(
  p_workspace_id uuid, p_revision integer, p_version integer, p_rules text,
  p_compatibility_version integer, p_compatibility text, p_changed_by text, OUT saved boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  INSERT INTO report_policy
    (workspace_id, revision, version, rules, compatibility_version, compatibility, changed_by)
  VALUES (p_workspace_id, p_revision, p_version, p_rules, p_compatibility_version, p_compatibility,
    p_changed_by)
  ON CONFLICT DO NOTHING;
  saved := FOUND;
  IF saved THEN PERFORM append_event(p_workspace_id, 'report_policy.updated'); END IF;
END $$;

GRANT EXECUTE ON FUNCTION save_report_policy TO mailroom_api;
