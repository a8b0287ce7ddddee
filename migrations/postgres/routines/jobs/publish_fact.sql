-- Gives each subscriber a job about the same subject, in the transaction that made the fact true.
CREATE OR REPLACE FUNCTION publish_fact(p_source job, p_fact text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_kind text;
  v_job_id uuid;
BEGIN
  FOR v_kind IN
    SELECT s.kind FROM subscription s JOIN job_kind k ON k.kind = s.kind
    WHERE s.fact = p_fact AND k.state <> 'disabled'
  LOOP
    v_job_id := gen_random_uuid();
    PERFORM enqueue_job(p_source.workspace_id, v_job_id, v_kind, p_fact,
      p_source.document_id, p_source.version_id, p_source.correlation_id, NULL);
    IF NOT p_source.fires_rules THEN UPDATE job SET fires_rules = false WHERE id = v_job_id; END IF;
  END LOOP;
END $$;
