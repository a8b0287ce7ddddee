-- Fills places in a kind's window, one workspace after another, and says how many. Each costs one
-- index probe, however long any workspace's backlog is. The caller has locked the kind's turn.
CREATE OR REPLACE FUNCTION admit_in_turn(
  p_kind text, p_yields boolean, p_places integer, OUT admitted integer
)
LANGUAGE plpgsql AS $$
DECLARE
  v_after uuid;
  v_last_served uuid;
  v_none_this_lap boolean := false;
  v_next record;
BEGIN
  admitted := 0;
  SELECT CASE WHEN p_yields THEN last_yielding ELSE last_served END INTO v_after
  FROM dispatch_turn WHERE kind = p_kind;

  WHILE admitted < p_places LOOP
    SELECT o.id, o.workspace_id,
      (SELECT l.running_jobs FROM workspace_limit l WHERE l.workspace_id = o.workspace_id) AS cap
    INTO v_next FROM outbox o
    WHERE o.kind = p_kind AND o.yields = p_yields AND o.status = 'waiting'
      AND o.workspace_id > v_after AND o.due_at <= now()
    ORDER BY o.workspace_id, o.due_at LIMIT 1 FOR UPDATE SKIP LOCKED;

    IF NOT FOUND THEN
      EXIT WHEN v_none_this_lap;
      v_after := '00000000-0000-0000-0000-000000000000';
      v_none_this_lap := true;
      CONTINUE;
    END IF;

    v_after := v_next.workspace_id;
    CONTINUE WHEN v_next.cap IS NOT NULL AND NOT fits_cap(v_after, p_kind, p_yields, v_next.cap);
    UPDATE outbox SET status = 'pending', admitted_at = now() WHERE id = v_next.id;
    admitted := admitted + 1;
    v_last_served := v_after;
    v_none_this_lap := false;
  END LOOP;

  IF p_yields THEN
    UPDATE dispatch_turn SET last_yielding = v_last_served
    WHERE kind = p_kind AND last_yielding <> v_last_served;
  ELSE
    UPDATE dispatch_turn SET last_served = v_last_served
    WHERE kind = p_kind AND last_served <> v_last_served;
  END IF;
END $$;
