import type { Database } from '@mailroom/database';
import { readJsonFile, writePrivateFile } from '@mailroom/local-services';
import { createKey, createWorkspace, listWorkspaces } from '@mailroom/workspaces';
import type { DataDirectory } from './data-directory';

interface WorkspaceKeys {
  id: string;
  name: string;
  adminKey: string;
  memberKey: string;
}

export interface StackKeys {
  platformKey: string;
  /** Two, so that there is one to try isolation against. */
  workspaces: [WorkspaceKeys, WorkspaceKeys];
}

/** The stack's workspaces and keys, made on its first start. The database keeps only hashes. */
export async function ensureKeys(
  database: Database,
  directory: DataDirectory,
): Promise<{ keys: StackKeys; isNew: boolean }> {
  const existing = await listWorkspaces(database);
  const kept = readJsonFile(directory.keysFile) as StackKeys | undefined;
  // With no workspaces the database is a new one, and keys from an earlier one mean nothing to it.
  if (kept && existing.length > 0) return { keys: kept, isNew: false };

  const workspaceWithKeys = async (name: string): Promise<WorkspaceKeys> => {
    // A first start that was killed may have got as far as the workspace.
    const found = existing.find((workspace) => workspace.name === name);
    const { id } = found ?? (await createWorkspace(database, name));
    const admin = await createKey(database, { workspaceId: id, role: 'admin' });
    const member = await createKey(database, { workspaceId: id, role: 'member' });
    return { id, name, adminKey: admin.key, memberKey: member.key };
  };
  const keys: StackKeys = {
    platformKey: (await createKey(database, { role: 'platform' })).key,
    workspaces: [await workspaceWithKeys('First'), await workspaceWithKeys('Second')],
  };
  writePrivateFile(directory.memberKeyFile, `${keys.workspaces[0].memberKey}\n`);
  writePrivateFile(directory.keysFile, JSON.stringify(keys));
  return { keys, isNew: true };
}
