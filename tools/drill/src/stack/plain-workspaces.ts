/**
 * SQL for the owner. By a kind's own `onlyIf`, a clean upload to one of these workspaces then gets no job for
 * its text or preview.
 */
export function declineOutputsIn(workspaces: { id: string }[]): string {
  const ids = workspaces.map(({ id }) => id).join();
  return `CREATE FUNCTION mailroom.is_not_plain(p_source mailroom.job, p_fact text) RETURNS boolean
    LANGUAGE plpgsql AS $$ BEGIN RETURN p_source.workspace_id <> ALL ('{${ids}}'::uuid[]); END $$;
    REVOKE ALL ON FUNCTION mailroom.is_not_plain FROM PUBLIC;
    UPDATE mailroom.job_kind SET only_if = 'is_not_plain' WHERE output IS NOT NULL AND only_if IS NULL`;
}
