-- One page of a document's timeline, oldest first, or of the jobs that have no document. Entries are
-- only added at its end, so each keeps its number.
CREATE OR REPLACE FUNCTION read_timeline(
  p_workspace_id uuid, p_document_id uuid, p_after integer, p_limit integer
) RETURNS TABLE (
  number integer, occurred_at timestamptz, type text, action varchar, job_id uuid, kind varchar,
  version integer, attempt integer, max_attempts integer, code varchar, reason varchar, actor varchar
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp
-- A generic plan could not use an index for a condition that may be absent.
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
  PERFORM enter_workspace(p_workspace_id);
  RETURN QUERY SELECT page.number, page.occurred_at::timestamptz, page.type, page.action, page.job_id,
    page.kind::varchar, (SELECT v.number FROM document_version v WHERE v.id = page.version_id),
    page.attempt, (SELECT j.max_attempts FROM job j WHERE j.id = page.job_id), page.code, page.reason,
    page.actor
  FROM (
    SELECT t.*, row_number() OVER (ORDER BY t.occurred_at, t.place, t.step, t.job_id)::integer AS number
    FROM timeline_entry t
    WHERE t.document_id = p_document_id OR (p_document_id IS NULL AND t.document_id IS NULL)) page
  WHERE page.number > p_after ORDER BY page.number LIMIT p_limit;
END $$;

GRANT EXECUTE ON FUNCTION read_timeline TO mailroom_api;
