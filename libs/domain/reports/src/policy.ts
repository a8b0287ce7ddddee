import type { Database, RowOf } from '@mailroom/database';
import { digestOf } from './intent';
import { readPolicy } from './reads';
import { requestRoutines, type STORED_POLICY } from './routines';

export const POLICY_ID = 'report-generation';

interface Restrictions {
  hold: boolean;
  deniedClassifications: string[];
}

/** The earlier snapshots whose grants may still run. */
interface Compatibility {
  policies: { version: number; fingerprint: string }[];
  destinations: { id: string; revision: number }[];
}

export interface Policy extends Restrictions {
  version: number;
  fingerprint: string;
  compatibility: (Compatibility & { version: number }) | null;
}

export interface PolicyChange extends Partial<Restrictions> {
  compatibility?: Compatibility | null;
}

type StoredPolicy = RowOf<typeof STORED_POLICY>;

export function policyOf(stored: StoredPolicy): Policy {
  const { version, rules, compatibility, compatibilityVersion } = stored;
  return {
    ...(JSON.parse(rules) as Restrictions),
    version,
    // Taken from the text each time, so that rules edited in SQL cannot pass for their version.
    fingerprint: digestOf(rules),
    compatibility:
      compatibility === null
        ? null
        : { version: compatibilityVersion, ...(JSON.parse(compatibility) as Compatibility) },
  };
}

/** False if another edit came first. */
export async function changePolicy(
  database: Database,
  workspaceId: string,
  change: PolicyChange,
  changedBy: string,
): Promise<boolean> {
  const stored = await readPolicy(database, workspaceId);
  if (stored === null) return false;
  const current = policyOf(stored);
  const denied = change.deniedClassifications ?? current.deniedClassifications;
  const rules = JSON.stringify({
    hold: change.hold ?? current.hold,
    deniedClassifications: [...new Set(denied)].sort(),
  });

  // A compatibility rule was written with one policy in mind, and ends with it.
  const kept = rules === stored.rules ? stored.compatibility : null;
  const compatibility =
    change.compatibility === undefined
      ? kept
      : change.compatibility && JSON.stringify(change.compatibility);
  if (rules === stored.rules && compatibility === stored.compatibility) return true;

  const isNewRule = compatibility !== null && compatibility !== kept;
  const { saved } = await database.callOne(requestRoutines.savePolicy, {
    workspaceId,
    rules,
    compatibility,
    changedBy,
    revision: stored.revision + 1,
    version: stored.version + Number(rules !== stored.rules),
    compatibilityVersion: stored.compatibilityVersion + Number(isNewRule),
  });
  return saved;
}
