import { createHash } from 'node:crypto';
import { batched, defineRoutine, type RowOf } from '@mailroom/database';
import { LEASE_KEY, type Lease } from '@mailroom/lease';
import { BlobLost } from '@mailroom/storage';
import { engineValues } from './automatic-rescans';
import type { EngineIdentity, Verdict } from './scan-engine';

export const beginScan = batched(
  defineRoutine('begin_scan', LEASE_KEY, {
    blobId: 'uuid',
    size: 'bigint',
    sha256: 'text',
    origin: ['upload', 'rescan'],
    ageMs: 'bigint',
    /** The name that these bytes came with. */
    fileName: 'text',
    /** By the upload policy that this scan will be judged by, whatever becomes of it meanwhile. */
    allowActiveContent: 'boolean',
  }),
);

export const recordVerdict = batched(
  defineRoutine(
    'record_verdict',
    {
      ...LEASE_KEY,
      status: ['clean', 'malicious', 'unscannable'],
      reason: 'text?',
      signature: 'text?',
      etag: 'text',
      engineName: 'text',
      engineVersion: 'text',
      signatureVersion: 'text?',
      contentType: 'text?',
      activeContent: 'boolean?',
    },
    { held: 'boolean', securityStatus: 'text?', reason: 'text?' },
  ),
);

export interface Scanned {
  verdict: Verdict;
  engine: EngineIdentity;
  /** Of the blob that was read. Every later read is pinned to it. */
  etag: string;
  /** Told from the whole file. Null keeps the type that the upload was given. */
  contentType: string | null;
  /** Null if it was not examined. Where the policy forbids active content, such a file never opens. */
  activeContent: boolean | null;
}

/** What the version now says: the engine's verdict, or `rejected` by the upload policy. */
export interface Recorded {
  status: string;
  reason: string | null;
}

/** Undefined if the lease was lost, in which case nothing was recorded. */
export async function commitVerdict(
  lease: Lease,
  { verdict, engine, etag, contentType, activeContent }: Scanned,
): Promise<Recorded | undefined> {
  const row = await lease.call(recordVerdict, {
    status: verdict.status,
    reason: reasonOf(verdict),
    signature: verdict.status === 'malicious' ? verdict.signature : null,
    etag,
    ...engineValues(engine),
    contentType,
    activeContent,
  });
  return row?.securityStatus ? { status: row.securityStatus, reason: row.reason } : undefined;
}

/**
 * Passes the chunks on, and throws instead of ending if they are not the bytes that were uploaded.
 * An engine says `clean` only of a stream that ended, so it cannot say so of any other bytes.
 */
export async function* exactly(
  uploaded: Pick<RowOf<typeof beginScan.columns>, 'size' | 'sha256'>,
  chunks: AsyncIterable<Buffer>,
): AsyncIterable<Buffer> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    size += chunk.length;
    yield chunk;
  }
  if (size !== uploaded.size || hash.digest('hex') !== uploaded.sha256) {
    throw new BlobLost('integrity_mismatch');
  }
}

export function reasonOf(verdict: Verdict): string | null {
  switch (verdict.status) {
    case 'clean':
      return null;
    case 'malicious':
      return 'malware_found';
    case 'unscannable':
      return verdict.reason;
  }
}
