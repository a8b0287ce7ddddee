-- Pins reads to a copy of the recorded bytes, given the digest that was just taken of that copy.
-- An upload's first ETag comes from the scanner alone.
CREATE OR REPLACE FUNCTION renew_etag(
  p_workspace_id uuid, p_blob_id uuid, p_sha256 text, p_etag text, OUT renewed boolean
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  UPDATE blob SET scanned_etag = p_etag
  WHERE id = p_blob_id AND sha256 = p_sha256 AND scanned_etag IS NOT NULL;
  IF NOT FOUND THEN
    UPDATE output_blob SET etag = p_etag WHERE id = p_blob_id AND sha256 = p_sha256;
  END IF;
  IF NOT FOUND THEN
    UPDATE report_execution SET etag = p_etag
    WHERE artifact_id = p_blob_id AND sha256 = p_sha256 AND etag IS NOT NULL;
  END IF;
  renewed := FOUND;
END $$;
