import { defineRoutine, type RowOf } from '@mailroom/database';
import { UPLOAD_DETAILS } from '../../details';

/** Azure discards staged blocks after a week. */
export const LONGEST_RESUMABLE_SECONDS = 6 * 24 * 3600;

const KEY = { workspaceId: 'uuid', id: 'uuid' } as const;

export const resumableRoutines = {
  create: defineRoutine(
    'create_resumable_upload',
    {
      ...KEY,
      linkDocumentId: 'uuid?',
      size: 'bigint',
      isDeferred: 'boolean',
      metadata: 'text?',
      keyHash: 'text?',
      keepSeconds: 'integer',
      mostOpen: 'integer',
      storedBytes: 'bigint',
    },
    {
      outcome: ['created', 'repeated', 'stored_bytes', 'open_uploads', 'deleted', 'expired'],
      earlierId: 'uuid?',
    },
  ),
  read: defineRoutine(
    'read_resumable_upload',
    { ...KEY, linkDocumentId: 'uuid?' },
    {
      size: 'bigint',
      isDeferred: 'boolean',
      received: 'bigint',
      blocks: 'integer',
      metadata: 'text?',
      hashState: 'text?',
      expiresAt: 'timestamp',
      documentId: 'uuid?',
      sha256: 'text?',
      contentType: 'text?',
    },
  ),
  beginWrite: defineRoutine(
    'begin_resumable_write',
    { ...KEY, received: 'bigint', isDeferred: 'boolean' },
    { writer: 'integer', blocks: 'integer', tail: 'text?', hashState: 'text?' },
  ),
  announceBlock: defineRoutine(
    'announce_resumable_block',
    { ...KEY, writer: 'integer', seconds: 'integer' },
    { held: 'boolean' },
  ),
  recordWrite: defineRoutine(
    'record_resumable_write',
    {
      ...KEY,
      writer: 'integer',
      size: 'bigint',
      isDeferred: 'boolean',
      received: 'bigint',
      blocks: 'integer',
      tail: 'text',
      hashState: 'text',
      contentType: 'text?',
      keepSeconds: 'integer',
      longestSeconds: 'integer',
    },
    { held: 'boolean' },
  ),
  accept: defineRoutine(
    'accept_resumable_upload',
    {
      ...KEY,
      ...UPLOAD_DETAILS,
      sha256: 'text',
      contentType: 'text',
      correlationId: 'uuid',
    },
    {
      outcome: [
        'accepted',
        'replayed',
        'key_reused',
        'not_found',
        'used',
        'suspended',
        'deleted',
        'expired',
      ],
      documentId: 'uuid?',
      jobId: 'uuid?',
    },
  ),
  terminate: defineRoutine('terminate_resumable_upload', KEY, {}),
};

interface ResumableKey {
  workspaceId: string;
  /** Its blob's too. */
  id: string;
  linkDocumentId: string | null;
}

export type ResumableUpload = ResumableKey & RowOf<typeof resumableRoutines.read.columns>;

export const isWhole = (
  upload: Pick<ResumableUpload, 'received' | 'size' | 'isDeferred'>,
): boolean => !upload.isDeferred && upload.received === upload.size;
