import { defineRoutine, wordsOf, type Database } from '@mailroom/database';
import type { Storage } from '@mailroom/storage';
import type { Measurements } from './uploads/measured-content';
import { UploadReservations } from './uploads/reservations';
import { storeUpload } from './uploads/store-upload';
import { leaseExpired } from './uploads/upload-lease';

const REFUSALS = ['used', 'suspended', 'deleted'] as const;

/** Why a link that is signed and in time does not work. `suspended` and `deleted` are its workspace. */
export type LinkRefusal = (typeof REFUSALS)[number] | 'revoked';

export const linkRoutines = {
  check: defineRoutine(
    'check_link',
    { workspaceId: 'uuid', documentId: 'uuid?', keyId: 'uuid?' },
    { state: ['active', 'revoked', ...REFUSALS] },
  ),
  acceptUpload: defineRoutine(
    'accept_linked_upload',
    {
      workspaceId: 'uuid',
      documentId: 'uuid',
      name: 'text',
      words: 'json',
      externalId: 'text?',
      blobId: 'uuid',
      size: 'bigint',
      sha256: 'text',
      contentType: 'text',
      correlationId: 'uuid',
    },
    { outcome: ['accepted', 'expired', ...REFUSALS], jobId: 'uuid?' },
  ),
};

interface LinkedUpload {
  workspaceId: string;
  documentId: string;
  name: string;
  externalId: string | null;
  correlationId: string;
  /** Must throw, rather than end, unless the whole request arrived intact. */
  content: AsyncIterable<Buffer>;
}

type LinkedAcceptance =
  | ({ outcome: 'accepted'; jobId: string | null } & Measurements)
  | { outcome: (typeof REFUSALS)[number] };

/** Stores the bytes, then commits their record, which alone spends the link. */
export async function acceptLinkedUpload(
  database: Database,
  storage: Storage,
  upload: LinkedUpload,
  reservations = new UploadReservations(database),
): Promise<LinkedAcceptance> {
  const stored = await storeUpload(database, storage, reservations, upload);
  if (stored === undefined) return { outcome: 'deleted' };
  const values = { ...upload, ...stored, words: wordsOf(upload.name) };
  const { outcome, jobId } = await database.callOne(linkRoutines.acceptUpload, values);
  if (outcome === 'expired') throw leaseExpired();
  const { size, sha256, contentType } = stored;
  return outcome === 'accepted' ? { outcome, jobId, size, sha256, contentType } : { outcome };
}
