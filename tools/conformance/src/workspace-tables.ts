import type { TestSystem } from '@mailroom/testing';

export type WorkspaceTables = Pick<TestSystem['tables'], 'rows' | 'row' | 'update'>;

/** Only one workspace's rows, so that tests with a workspace each can share an installation. */
export function tablesOf({ tables }: TestSystem, workspaceId: string): WorkspaceTables {
  const own = { workspace_id: workspaceId };
  return {
    rows: (table, where) => tables.rows(table, { ...where, ...own }),
    row: (table, where) => tables.row(table, { ...where, ...own }),
    update: (table, changes, where) => tables.update(table, changes, { ...where, ...own }),
  };
}
