import { createHash, randomBytes } from 'node:crypto';
import { defineRoutine, isUuid, type Database } from '@mailroom/database';
import { ConfigurationError } from '@mailroom/runtime';

const ROLES = ['admin', 'member', 'platform'] as const;

export type KeyScope = { role: 'admin' | 'member'; workspaceId: string } | { role: 'platform' };

export interface IssuedKey {
  id: string;
  /** Shown once. Only its hash is stored. */
  key: string;
  role: KeyScope['role'];
  workspaceId: string | null;
}

export type Authentication =
  { outcome: 'accepted'; keyId: string; scope: KeyScope } | { outcome: 'unknown' | 'revoked' };

export const keyRoutines = {
  create: defineRoutine(
    'create_key',
    { workspaceId: 'uuid?', role: ROLES, keyHash: 'text' },
    { id: 'uuid' },
  ),
  revoke: defineRoutine('revoke_key', { keyId: 'uuid' }, { id: 'uuid' }),
  authenticate: defineRoutine(
    'authenticate_key',
    { keyHash: 'text' },
    { id: 'uuid', workspaceId: 'uuid?', role: ROLES, revoked: 'boolean' },
  ),
};

// A key is 256 random bits, so a slow hash would add nothing.
const hashOf = (key: string): string => createHash('sha256').update(key).digest('hex');

export async function createKey(database: Database, scope: KeyScope): Promise<IssuedKey> {
  const { role } = scope;
  const workspaceId = role === 'platform' ? null : scope.workspaceId;
  const key = `mr_${randomBytes(32).toString('base64url')}`;
  const [created] =
    workspaceId === null || isUuid(workspaceId)
      ? await database.call(keyRoutines.create, { workspaceId, role, keyHash: hashOf(key) })
      : [];
  if (created === undefined) {
    throw new ConfigurationError(
      `No workspace has the id ${JSON.stringify(workspaceId)}. See \`mailroom workspace list\`.`,
    );
  }
  return { id: created.id, key, role, workspaceId };
}

/** False if there is no such key. */
export async function revokeKey(database: Database, keyId: string): Promise<boolean> {
  return isUuid(keyId) && (await database.call(keyRoutines.revoke, { keyId })).length > 0;
}

/** Asks the database every time, so that a revocation holds at once on every replica. */
export async function authenticateKey(database: Database, key: string): Promise<Authentication> {
  const [found] = await database.call(keyRoutines.authenticate, { keyHash: hashOf(key) });
  if (found === undefined) return { outcome: 'unknown' };
  if (found.revoked) return { outcome: 'revoked' };

  const { id: keyId, role, workspaceId } = found;
  const isPlatform = role === 'platform' || workspaceId === null;
  return {
    outcome: 'accepted',
    keyId,
    scope: isPlatform ? { role: 'platform' } : { role, workspaceId },
  };
}
