-- The one way into needs_attention, for crashes and reported failures alike. The subject, the job
-- and the alert commit together; the dispatcher takes the alert to the poison queue afterwards.
CREATE OR REPLACE FUNCTION give_up_job(p_job job) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM abandon_job(p_job, 'needs_attention');

  INSERT INTO outbox (id, workspace_id, job_id, kind, purpose, event_type, status)
  VALUES (gen_random_uuid(), p_job.workspace_id, p_job.id, p_job.kind, 'needs_attention',
    'background_job.needs_attention', 'pending');
  PERFORM send_hint('mailroom_outbox');
END $$;
