-- Why a scanned version falls outside the upload policy that begin_scan pinned, or null. A file that
-- would open without having been examined for active content is taken to have some.
CREATE OR REPLACE FUNCTION judge_upload(p_version_id uuid, p_status text, p_active_content boolean)
RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_policy record;
  v_text_type text;
BEGIN
  SELECT p.allowed_types, p.allow_active_content,
    lower(trim(split_part(b.content_type, ';', 1))) AS media_type,
    lower(coalesce(v.file_name, d.name)) AS name
  INTO v_policy
  FROM document_version v
  JOIN upload_policy p ON p.workspace_id = v.workspace_id AND p.revision = v.policy_revision
  JOIN blob b ON b.id = v.blob_id
  JOIN document d ON d.id = v.document_id
  WHERE v.id = p_version_id;
  IF NOT FOUND OR p_status = 'malicious' THEN RETURN NULL; END IF;

  -- Bytes show only that a file is plain text. Which kind it is meant as, its name says.
  v_text_type := CASE
    WHEN v_policy.media_type <> 'text/plain' THEN NULL
    WHEN v_policy.name LIKE '%.csv' THEN 'text/csv'
    WHEN v_policy.name LIKE '%.tsv' THEN 'text/tab-separated-values'
    WHEN v_policy.name LIKE '%.md' THEN 'text/markdown'
    WHEN v_policy.name LIKE '%.json' THEN 'application/json'
  END;

  IF v_policy.allowed_types IS NOT NULL AND NOT EXISTS (
    SELECT FROM json_array_elements_text(v_policy.allowed_types::json) allowed
    WHERE allowed IN (v_policy.media_type, v_text_type, split_part(v_policy.media_type, '/', 1) || '/*')
  ) THEN
    RETURN 'type_not_allowed';
  ELSIF NOT v_policy.allow_active_content AND coalesce(p_active_content, p_status = 'clean') THEN
    RETURN 'active_content';
  END IF;
  RETURN NULL;
END $$;
