import type { Database } from '@mailroom/database';
import { findWorkspace, type Workspace } from '@mailroom/workspaces';
import { workspaceInactive } from '../access/workspace-state';
import { Problem } from '../http/problem';

export async function readWorkspace(database: Database, id: string): Promise<Workspace> {
  const workspace = await findWorkspace(database, id);
  if (workspace === undefined) throw new Problem('not_found', 'There is no such workspace.');
  return workspace;
}

export async function readUndeletedWorkspace(database: Database, id: string): Promise<Workspace> {
  const workspace = await readWorkspace(database, id);
  if (workspace.state === 'deleted') throw workspaceInactive(workspace.state);
  return workspace;
}
