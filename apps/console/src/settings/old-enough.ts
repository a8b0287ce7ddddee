import type { Document, Mailroom, RetentionPolicy, Version } from '@mailroom/client';
import { UNDECIDED } from '../documents/verdict';

const DAY_MS = 24 * 3_600_000;
const MOST_READ = 1000;

const REFUSED: Version['securityStatus'][] = ['malicious', 'unscannable', 'rejected'];

export interface OldEnough {
  documents: Document[];
  /** False if there were too many to read them all. */
  isComplete: boolean;
}

/** Each time that the new policy makes shorter. The others are null. */
export function shortened(before: RetentionPolicy, after: RetentionPolicy): RetentionPolicy {
  const ifShorter = (name: keyof RetentionPolicy): number | null =>
    (after[name] ?? Infinity) < (before[name] ?? Infinity) ? after[name] : null;
  return { days: ifShorter('days'), blockedDays: ifShorter('blockedDays') };
}

function mayBeBlocked({ latestCleanVersion, currentVersion }: Document): boolean {
  const { securityStatus, origin } = currentVersion;
  return latestCleanVersion === null && (REFUSED.includes(securityStatus) || origin === 'rescan');
}

/**
 * The documents that these times could expire at once. It errs towards too many: a document's JSON
 * tells when it was made, but not when it was last uploaded, nor whether its date is its own.
 */
export async function findOldEnough(
  client: Mailroom,
  { days, blockedDays }: RetentionPolicy,
  signal: AbortSignal,
): Promise<OldEnough> {
  async function olderThan(
    age: number,
    securityStatus?: Version['securityStatus'],
  ): Promise<OldEnough> {
    const createdBefore = new Date(Date.now() - age * DAY_MS).toISOString();
    const query = { createdBefore, securityStatus, legalHold: false, limit: MOST_READ };
    const { items, nextCursor } = await client.call('GET /v1/documents', { query, signal });
    const documents = securityStatus ? items.filter(mayBeBlocked) : items;
    return { documents, isComplete: nextCursor === null };
  }

  const reads = days === null ? [] : [olderThan(days)];
  if (blockedDays !== null) {
    for (const status of [...REFUSED, ...UNDECIDED]) reads.push(olderThan(blockedDays, status));
  }
  const parts = await Promise.all(reads);
  const byId = new Map(parts.flatMap(({ documents }) => documents).map((one) => [one.id, one]));
  return { documents: [...byId.values()], isComplete: parts.every(({ isComplete }) => isComplete) };
}
