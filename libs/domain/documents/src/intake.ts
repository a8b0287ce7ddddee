import { createHash } from 'node:crypto';
import type { Database, RowOf } from '@mailroom/database';
import type { Storage } from '@mailroom/storage';
import { detailValues, type UploadDetails } from './details';
import { documentRoutines } from './routines';
import type { DocumentKey } from './rows';
import { MeasuredContent } from './uploads/measured-content';
import { UploadReservations } from './uploads/reservations';
import { storeUpload } from './uploads/store-upload';
import { leaseExpired } from './uploads/upload-lease';

export interface RequestIdentity {
  idempotencyKey: string | undefined;
  correlationId: string;
}

interface UploadTarget extends RequestIdentity {
  workspaceId: string;
  documentId: string | null;
}

export interface Upload extends UploadTarget, UploadDetails {
  /** Must throw, rather than end, unless the whole request arrived intact. */
  content: AsyncIterable<Buffer>;
}

export type Acceptance =
  | { outcome: 'accepted' | 'replayed'; documentId: string; jobId: string | null }
  | { outcome: 'key_reused' | 'found_malicious' | 'not_found' | 'suspended' | 'deleted' };

/** Stores the bytes, then commits their record. A busy process should share its `reservations`. */
export async function acceptUpload(
  database: Database,
  storage: Storage,
  upload: Upload,
  reservations = new UploadReservations(database),
): Promise<Acceptance> {
  const { workspaceId, correlationId } = upload;
  const keyHash = uploadKeyHash(upload);

  const earlier = await findEarlierUpload(database, upload);
  if (earlier) {
    const content = new MeasuredContent(upload.content);
    await content.discard();
    return (await content.measurements()).sha256 === earlier.sha256
      ? { outcome: 'replayed', documentId: earlier.documentId, jobId: null }
      : { outcome: 'key_reused' };
  }

  const stored = await storeUpload(database, storage, reservations, upload);
  if (stored === undefined) return { outcome: 'deleted' };
  const row = await database.callOne(documentRoutines.acceptUpload, {
    workspaceId,
    keyHash,
    correlationId,
    ...stored,
    ...detailValues(upload),
  });
  if (row.outcome === 'expired') throw leaseExpired();
  if (row.outcome !== 'accepted' && row.outcome !== 'replayed') return { outcome: row.outcome };
  if (row.documentId === null) return { outcome: 'not_found' };
  return { outcome: row.outcome, documentId: row.documentId, jobId: row.jobId };
}

/** The accepted upload that came with the same idempotency key, if there is one. */
export async function findEarlierUpload(
  database: Database,
  upload: UploadTarget,
): Promise<RowOf<typeof documentRoutines.findEarlierRequest.columns> | undefined> {
  const { workspaceId } = upload;
  const keyHash = uploadKeyHash(upload);
  if (keyHash === null) return undefined;
  return (await database.call(documentRoutines.findEarlierRequest, { workspaceId, keyHash }))[0];
}

export async function requestRescan(
  database: Database,
  { workspaceId, id: documentId }: DocumentKey,
  request: RequestIdentity,
): Promise<Acceptance> {
  const { outcome, jobId } = await database.callOne(documentRoutines.rescan, {
    workspaceId,
    documentId,
    keyHash: hashKey(`${documentId}/rescan`, request),
    correlationId: request.correlationId,
  });
  return outcome === 'accepted' || outcome === 'replayed'
    ? { outcome, documentId, jobId }
    : { outcome };
}

export function uploadKeyHash(upload: UploadTarget): string | null {
  const { documentId } = upload;
  return hashKey(documentId === null ? 'documents' : `${documentId}/versions`, upload);
}

function hashKey(route: string, { idempotencyKey }: RequestIdentity): string | null {
  if (idempotencyKey === undefined) return null;
  return createHash('sha256').update(`${route}\n${idempotencyKey}`).digest('hex');
}
