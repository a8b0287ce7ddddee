-- Every field is null if the current workspace has no such live document.
CREATE OR REPLACE FUNCTION lock_document(p_document_id uuid) RETURNS document
LANGUAGE plpgsql AS $$
DECLARE
  v_document document;
BEGIN
  SELECT * INTO v_document FROM document WHERE id = p_document_id AND deleted_at IS NULL
  FOR NO KEY UPDATE;
  RETURN v_document;
END $$;
