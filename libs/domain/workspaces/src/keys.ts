import { createHash, randomBytes } from 'node:crypto';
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
import { noSuchWorkspace } from './workspaces';

const ROLES = ['admin', 'member', 'platform'] as const;

export type KeyScope = { role: 'admin' | 'member'; workspaceId: string } | { role: 'platform' };

const KEY = { id: 'uuid', role: ROLES, createdAt: 'timestamp', revokedAt: 'timestamp?' } as const;
type KeySummary = RowOf<typeof KEY>;

export interface IssuedKey extends KeySummary {
  /** Shown once. Only its hash is stored. */
  key: string;
  workspaceId: string | null;
}

export const keyRoutines = {
  create: defineRoutine(
    'create_key',
    { workspaceId: 'uuid?', role: ROLES, keyHash: 'text' },
    { id: 'uuid', createdAt: 'timestamp' },
  ),
  list: defineRoutine('list_keys', { workspaceId: 'uuid', ...POSITION }, KEY),
  revoke: defineRoutine('revoke_key', { workspaceId: 'uuid?', keyId: 'uuid' }, { id: 'uuid' }),
  authenticate: defineRoutine(
    'authenticate_keys',
    { keyHashes: 'json' },
    {
      keyHash: 'text',
      id: 'uuid',
      workspaceId: 'uuid?',
      role: ROLES,
      revoked: 'boolean',
      workspaceState: 'text?',
    },
  ),
};

// A key is 256 random bits, so a slow hash would add nothing.
export const hashOfKey = (key: string): string => createHash('sha256').update(key).digest('hex');

export async function createKey(database: Database, scope: KeyScope): Promise<IssuedKey> {
  const { role } = scope;
  const workspaceId = role === 'platform' ? null : scope.workspaceId;
  const key = `mr_${randomBytes(32).toString('base64url')}`;
  const [created] =
    workspaceId === null || isUuid(workspaceId)
      ? await database.call(keyRoutines.create, { workspaceId, role, keyHash: hashOfKey(key) })
      : [];
  if (created === undefined) throw noSuchWorkspace(workspaceId);
  return { ...created, key, role, workspaceId, revokedAt: null };
}

export function listKeys(
  database: Database,
  workspaceId: string,
  page: PageRequest,
): Promise<Page<KeySummary>> {
  return pageFrom(page, (position) =>
    database.call(keyRoutines.list, { workspaceId, ...position }),
  );
}

/** False if there is no such key. Only the operator may leave out the workspace. */
export async function revokeKey(
  database: Database,
  keyId: string,
  workspaceId: string | null = null,
): Promise<boolean> {
  return (
    isUuid(keyId) && (await database.call(keyRoutines.revoke, { workspaceId, keyId })).length > 0
  );
}
