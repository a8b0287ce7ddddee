-- Moves due wake-ups from the backlog into the kind's window. Those that yield keep a sixteenth of
-- it, so that they never starve, and take at most a quarter, so that new work finds the queue short.
CREATE OR REPLACE FUNCTION fill_window(p_kind job_kind) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  c_window constant integer := p_kind.dispatch_window;
  v_any_yields boolean;
  v_free integer;
  v_yielding integer;
  v_admitted integer;
BEGIN
  -- Taking the lock is a write, which an idle system should not make.
  SELECT yields INTO v_any_yields FROM outbox
  WHERE kind = p_kind.kind AND status = 'waiting' AND due_at <= now()
  ORDER BY yields DESC, workspace_id DESC, due_at DESC LIMIT 1;
  IF NOT FOUND THEN RETURN; END IF;

  PERFORM FROM dispatch_turn WHERE kind = p_kind.kind FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;

  SELECT c_window - count(*), count(*) FILTER (WHERE yields) INTO v_free, v_yielding FROM outbox
  WHERE kind = p_kind.kind AND status IN ('pending', 'dispatched') AND purpose = 'wake_up';

  IF v_any_yields THEN
    v_admitted := admit_in_turn(p_kind.kind, true, least(v_free, c_window / 16 - v_yielding));
    v_free := v_free - v_admitted;
    v_yielding := v_yielding + v_admitted;
  END IF;
  v_free := v_free - admit_in_turn(p_kind.kind, false, v_free);
  IF v_any_yields THEN
    PERFORM admit_in_turn(p_kind.kind, true, least(v_free, greatest(1, c_window / 4) - v_yielding));
  END IF;
END $$;
