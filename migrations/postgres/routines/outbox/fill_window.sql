-- Moves due wake-ups from the backlog into the kind's window, one workspace after another. Each
-- costs one index probe, however long any workspace's backlog is.
CREATE OR REPLACE FUNCTION fill_window(p_kind job_kind) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  c_before_all constant uuid := '00000000-0000-0000-0000-000000000000';
  v_last_served uuid;
  v_after uuid;
  v_free integer;
  v_next record;
BEGIN
  -- Taking the lock is a write, which an idle system should not make.
  PERFORM FROM outbox WHERE kind = p_kind.kind AND status = 'waiting' AND due_at <= now()
  ORDER BY workspace_id, due_at LIMIT 1;
  IF NOT FOUND THEN RETURN; END IF;

  SELECT last_served INTO v_after FROM dispatch_turn WHERE kind = p_kind.kind
  FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;

  SELECT p_kind.dispatch_window - count(*) INTO v_free FROM outbox
  WHERE kind = p_kind.kind AND status IN ('pending', 'dispatched') AND purpose = 'wake_up';

  WHILE v_free > 0 LOOP
    SELECT id, workspace_id INTO v_next FROM outbox
    WHERE kind = p_kind.kind AND status = 'waiting' AND workspace_id > v_after AND due_at <= now()
    ORDER BY workspace_id, due_at LIMIT 1 FOR UPDATE SKIP LOCKED;

    IF FOUND THEN
      UPDATE outbox SET status = 'pending', admitted_at = now() WHERE id = v_next.id;
      v_free := v_free - 1;
      v_last_served := v_next.workspace_id;
      v_after := v_next.workspace_id;
    ELSE
      EXIT WHEN v_after = c_before_all;
      v_after := c_before_all;
    END IF;
  END LOOP;

  UPDATE dispatch_turn SET last_served = v_last_served
  WHERE kind = p_kind.kind AND last_served <> v_last_served;
END $$;
