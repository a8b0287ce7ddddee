-- What follows from each letter or digit of a name. Any part of the name begins one of these.
CREATE OR REPLACE FUNCTION name_keys(p_workspace_id uuid, p_words text) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_prefix text := key_prefix(p_workspace_id);
  v_keys text[] := '{}';
BEGIN
  FOR v_at IN 1..length(p_words) LOOP
    CONTINUE WHEN substr(p_words, v_at, 1) = ' ';
    v_keys := v_keys || (v_prefix || substr(p_words, v_at, 12));
  END LOOP;
  RETURN array_to_tsvector(v_keys);
END $$;
