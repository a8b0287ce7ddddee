import { STORED_PART, defineRoutine } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';

export const outputRoutines = {
  declareRevision: defineRoutine(
    'declare_revision',
    { kind: 'text', handlerRevision: 'integer' },
    {},
  ),
  /** If the gate gives no text, there is one row, with a null in each column of a part. */
  openText: defineRoutine(
    'open_text',
    { ...LEASE_KEY, from: 'integer' },
    { gate: 'text?', ...STORED_PART },
  ),
  draftText: defineRoutine(
    'draft_text',
    { ...LEASE_KEY, readingId: 'uuid', parts: 'json' },
    { held: 'boolean' },
  ),
  completeWithText: defineRoutine(
    'complete_with_text',
    {
      ...LEASE_KEY,
      readingId: 'uuid',
      parts: 'json',
      partCount: 'integer',
      pageCount: 'integer',
      handlerRevision: 'integer',
    },
    { held: 'boolean' },
  ),
  reserveBlob: defineRoutine('reserve_blob', LEASE_KEY, { blobId: 'uuid?' }),
  completeWithFile: defineRoutine(
    'complete_with_file',
    {
      ...LEASE_KEY,
      blobId: 'uuid',
      size: 'bigint',
      sha256: 'text',
      contentType: 'text',
      etag: 'text',
      handlerRevision: 'integer',
    },
    { held: 'boolean' },
  ),
};
