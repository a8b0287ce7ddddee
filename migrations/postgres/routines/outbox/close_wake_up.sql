-- The wake-up has done its work, if there was one: free its place in the window.
CREATE OR REPLACE FUNCTION close_wake_up(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM outbox WHERE id = p_job.event_id;
  IF FOUND THEN PERFORM hint_work(p_job.kind); END IF;
END $$;
