import { BatchedLookup, batched, type Database, type RowOf } from '@mailroom/database';
import { hashOfKey, keyRoutines, type KeyScope } from './keys';
import type { WorkspaceState } from './workspaces';

const REMEMBERED_KEYS = 100_000;

/** Apart from `keyRoutines.authenticate`, so that no familiar key waits behind made-up ones. */
const authenticateFamiliar = batched(keyRoutines.authenticate);

type StoredKey = RowOf<typeof keyRoutines.authenticate.columns>;

type Authentication =
  | { outcome: 'accepted'; keyId: string; scope: KeyScope }
  | { outcome: 'unknown' | 'revoked' | Exclude<WorkspaceState, 'active'> };

/**
 * Asks the database every time, so that a revocation or suspension holds at once on every replica.
 * What it remembers only picks the lane: keys that it last accepted are looked up together, and
 * all others apart from them, on one connection.
 */
export class KeyAuthenticator {
  /** By hash, with the one that was used longest ago first. */
  private readonly owners = new Map<string, string>();
  private readonly unfamiliar = new BatchedLookup<StoredKey>(
    (keyHashes) => this.database.call(keyRoutines.authenticate, { keyHashes }),
    ({ keyHash }) => keyHash,
  );

  constructor(private readonly database: Database) {}

  /** Its workspace's id, or `platform`, if it was accepted last time. That authorizes nothing. */
  lastOwnerOf(key: string): string | undefined {
    return this.owners.get(hashOfKey(key));
  }

  async authenticate(key: string): Promise<Authentication> {
    const hash = hashOfKey(key);
    const stored = this.owners.has(hash)
      ? (await this.database.call(authenticateFamiliar, { keyHashes: [hash] }))[0]
      : await this.unfamiliar.find(hash);

    const authentication = authenticationOf(stored);
    this.owners.delete(hash);
    if (authentication.outcome === 'accepted') this.remember(hash, authentication.scope);
    return authentication;
  }

  private remember(hash: string, scope: KeyScope): void {
    this.owners.set(hash, scope.role === 'platform' ? scope.role : scope.workspaceId);
    if (this.owners.size <= REMEMBERED_KEYS) return;
    const [oldest = ''] = this.owners.keys();
    this.owners.delete(oldest);
  }
}

function authenticationOf(stored: StoredKey | undefined): Authentication {
  if (stored === undefined) return { outcome: 'unknown' };
  if (stored.revoked) return { outcome: 'revoked' };

  const { id: keyId, role, workspaceId, workspaceState: state } = stored;
  if (state === 'suspended' || state === 'deleted') return { outcome: state };
  const isPlatform = role === 'platform' || workspaceId === null;
  return {
    outcome: 'accepted',
    keyId,
    scope: isPlatform ? { role: 'platform' } : { role, workspaceId },
  };
}
