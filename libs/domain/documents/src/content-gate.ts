import type { Database } from '@mailroom/database';
import {
  UPLOADS_CONTAINER,
  blobName,
  type BlobContent,
  type ReadOptions,
  type Storage,
} from '@mailroom/storage';
import { downloadName } from './download-name';
import { findDocument, findVersion } from './reads';
import type { DocumentKey, GatedVersion } from './rows';

/** Bytes that have passed the gate. */
export interface Download {
  name: string;
  size: number;
  sha256: string;
  contentType: string;
  /** Throws BlobLost rather than give any other bytes than those that were recorded. */
  read(storage: Storage, options: Omit<ReadOptions, 'etag'>): Promise<BlobContent>;
}

export interface OpenContent extends Download {
  outcome: 'open';
  version: GatedVersion;
}

export type GateAnswer =
  | OpenContent
  | { outcome: 'pending' | 'not_found' }
  | { outcome: 'blocked'; reason: string | null };

/**
 * Asks the content gate (the view `gated_version`) for a version. By default that is the current one,
 * or the last open version of the same bytes while a rescan has given no verdict about them.
 */
export async function passGate(
  database: Database,
  key: DocumentKey,
  number?: number,
): Promise<GateAnswer> {
  const document = await findDocument(database, key);
  const version = document && (await findVersion(database, key, number ?? document.servedVersion));
  if (!document || !version) return { outcome: 'not_found' };

  const { gate, blobId, etag, size, sha256, contentType } = version;
  if (gate === 'pending') return { outcome: 'pending' };
  if (blobId === null || etag === null) return { outcome: 'blocked', reason: version.gateReason };
  return {
    outcome: 'open',
    name: downloadName(document.name, version),
    version,
    size,
    sha256,
    contentType,
    read: (storage, options) =>
      storage
        .container(UPLOADS_CONTAINER)
        .read(blobName(version.workspaceId, blobId), { ...options, etag }),
  };
}
