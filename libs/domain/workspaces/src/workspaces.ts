import {
  POSITION,
  defineRoutine,
  isUuid,
  pageFrom,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';

export const WORKSPACE_STATES = ['active', 'suspended', 'deleted'] as const;
export type WorkspaceState = (typeof WORKSPACE_STATES)[number];

const WORKSPACE = {
  id: 'uuid',
  name: 'text',
  externalId: 'text?',
  state: WORKSPACE_STATES,
  createdAt: 'timestamp',
  deletedAt: 'timestamp?',
  purgedAt: 'timestamp?',
} as const;
export type Workspace = RowOf<typeof WORKSPACE>;

export const workspaceRoutines = {
  create: defineRoutine(
    'create_workspace',
    { name: 'text', externalId: 'text?' },
    { id: 'uuid', created: 'boolean' },
  ),
  find: defineRoutine('find_workspace', { workspaceId: 'uuid' }, WORKSPACE),
  list: defineRoutine('list_workspaces', { externalId: 'text?', ...POSITION }, WORKSPACE),
  update: defineRoutine(
    'update_workspace',
    { workspaceId: 'uuid', name: 'text?', suspended: 'boolean?' },
    {},
  ),
};

export const noSuchWorkspace = (id: string | null): ConfigurationError =>
  new ConfigurationError(
    `No workspace has the id ${JSON.stringify(id)}. See \`mailroom workspace list\`.`,
  );

/** An external id that is known gives its workspace, unchanged. */
export async function createWorkspace(
  database: Database,
  name: string,
  externalId: string | null = null,
): Promise<Workspace & { created: boolean }> {
  const normalized = name.normalize('NFC').trim();
  if (normalized === '' || normalized.length > 255 || /\p{Cc}/u.test(normalized)) {
    throw new ConfigurationError(
      "A workspace's name has 1 to 255 characters, and no control characters.",
    );
  }
  const values = { name: normalized, externalId };
  const { id: workspaceId, created } = await database.callOne(workspaceRoutines.create, values);
  return { ...(await database.callOne(workspaceRoutines.find, { workspaceId })), created };
}

/** In any state. Undefined if the text names no workspace. */
export async function findWorkspace(
  database: Database,
  text: string,
): Promise<Workspace | undefined> {
  if (!isUuid(text)) return undefined;
  return (await database.call(workspaceRoutines.find, { workspaceId: text }))[0];
}

/** The id as SQL has it, or undefined if the text names no workspace, or a deleted one. */
export async function findWorkspaceId(
  database: Database,
  text: string,
): Promise<string | undefined> {
  const workspace = await findWorkspace(database, text);
  return workspace?.state === 'deleted' ? undefined : workspace?.id;
}

export function pageWorkspaces(
  database: Database,
  externalId: string | null,
  page: PageRequest,
): Promise<Page<Workspace>> {
  return pageFrom(page, (position) =>
    database.call(workspaceRoutines.list, { externalId, ...position }),
  );
}

/** All that have not been purged, newest first. */
export async function listWorkspaces(database: Database): Promise<Workspace[]> {
  const all: Workspace[] = [];
  for (;;) {
    const { rows, more } = await pageWorkspaces(database, null, { limit: 1000, after: all.at(-1) });
    all.push(...rows);
    if (!more) return all;
  }
}
