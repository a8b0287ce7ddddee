-- Removes the rows of those deleted blobs, [{"name"}], that the current workspace had discarded.
CREATE OR REPLACE FUNCTION forget_discarded_blobs(p_blobs json) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM discarded_blob WHERE id = ANY (ARRAY(
    SELECT right(b.name, 36)::uuid FROM json_to_recordset(p_blobs) AS b (name text)));
END $$;
