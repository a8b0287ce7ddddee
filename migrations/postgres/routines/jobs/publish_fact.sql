-- Gives each subscriber a job about the same subject, in the transaction that made the fact true.
CREATE OR REPLACE FUNCTION publish_fact(p_source job, p_fact text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM enqueue_job(p_source.workspace_id, gen_random_uuid(), s.kind, p_fact,
    p_source.document_id, p_source.version_id, p_source.correlation_id, NULL)
  FROM subscription s JOIN job_kind k ON k.kind = s.kind
  WHERE s.fact = p_fact AND k.state <> 'disabled';
END $$;
