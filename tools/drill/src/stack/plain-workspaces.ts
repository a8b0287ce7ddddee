import type { Stack } from './stack';

/** By a kind's own `onlyIf`, a clean upload to a plain workspace gets no job for its text or preview. */
export async function declineOutputs(stack: Stack): Promise<void> {
  const ids = stack.plainWorkspaces.map(({ id }) => id).join();
  await stack.sql(
    `CREATE FUNCTION mailroom.is_not_plain(p_source mailroom.job, p_fact text) RETURNS boolean
     LANGUAGE plpgsql AS $$ BEGIN RETURN p_source.workspace_id <> ALL ('{${ids}}'::uuid[]); END $$;
     REVOKE ALL ON FUNCTION mailroom.is_not_plain FROM PUBLIC;
     UPDATE mailroom.job_kind SET only_if = 'is_not_plain' WHERE output IS NOT NULL AND only_if IS NULL`,
    stack.postgres.ownerUrl,
  );
}
