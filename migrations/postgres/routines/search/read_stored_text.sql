-- For `migrate`, which also indexes text whose gate is closed: it may open again.
CREATE OR REPLACE FUNCTION read_stored_text(p_reading_id uuid)
RETURNS TABLE (number integer, source varchar, text text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
BEGIN
  PERFORM enter_all_workspaces();
  RETURN QUERY SELECT p.number, p.source, p.text FROM text_page p
  WHERE p.reading_id = p_reading_id ORDER BY p.part;
END $$;
