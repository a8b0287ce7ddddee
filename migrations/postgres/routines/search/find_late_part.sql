-- The first part of a long text that holds p_needle. The index names the few that are worth reading.
CREATE OR REPLACE FUNCTION find_late_part(
  p_workspace_id uuid, p_reading_id uuid, p_needle text, p_keys text
) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_part integer;
BEGIN
  PERFORM search_for('text_index', p_workspace_id, string_to_array(p_keys, ' ') || ('@' || p_reading_id));
  -- With no condition and no order of its own, this can only be answered from the keys.
  FOR v_part IN
    WITH proposed AS MATERIALIZED (SELECT part FROM text_index) SELECT part FROM proposed ORDER BY part
  LOOP
    IF (SELECT strpos(words, p_needle) > 0 FROM text_page WHERE reading_id = p_reading_id AND part = v_part) THEN
      RETURN v_part;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;
