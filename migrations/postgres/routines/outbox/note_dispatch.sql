-- Records a wake-up's first send. The dispatcher or the message's receiver may be the first to know.
CREATE OR REPLACE FUNCTION note_dispatch(p_event_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_job_id uuid;
BEGIN
  UPDATE outbox SET dispatched_at = now()
  WHERE id = p_event_id AND purpose = 'wake_up' AND dispatched_at IS NULL
  RETURNING job_id INTO v_job_id;
  IF FOUND THEN PERFORM append_job_event(j, 'job.dispatched') FROM job j WHERE j.id = v_job_id; END IF;
END $$;
