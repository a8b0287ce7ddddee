import { defineRoutine, isUuid, type Database, type RowOf } from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';

const WORKSPACE = { id: 'uuid', name: 'text', createdAt: 'timestamp' } as const;
export type Workspace = RowOf<typeof WORKSPACE>;

export const workspaceRoutines = {
  create: defineRoutine('create_workspace', { name: 'text' }, WORKSPACE),
  find: defineRoutine('find_workspace', { workspaceId: 'uuid' }, { id: 'uuid' }),
  list: defineRoutine('list_workspaces', {}, WORKSPACE),
};

export async function createWorkspace(database: Database, name: string): Promise<Workspace> {
  const normalized = name.normalize('NFC').trim();
  if (normalized === '' || normalized.length > 255 || /\p{Cc}/u.test(normalized)) {
    throw new ConfigurationError(
      "A workspace's name has 1 to 255 characters, and no control characters.",
    );
  }
  return database.callOne(workspaceRoutines.create, { name: normalized });
}

/** The id as SQL has it, or undefined if the text names no workspace. */
export async function findWorkspaceId(
  database: Database,
  text: string,
): Promise<string | undefined> {
  if (!isUuid(text)) return undefined;
  const [found] = await database.call(workspaceRoutines.find, { workspaceId: text });
  return found?.id;
}

export function listWorkspaces(database: Database): Promise<Workspace[]> {
  return database.call(workspaceRoutines.list, {});
}
