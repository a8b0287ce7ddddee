import { defineRoutine } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';

export const outputRoutines = {
  declareRevision: defineRoutine(
    'declare_revision',
    { kind: 'text', handlerRevision: 'integer' },
    {},
  ),
  openText: defineRoutine('open_text', LEASE_KEY, {
    gate: 'text?',
    number: 'integer?',
    source: 'text?',
    text: 'text?',
  }),
  completeWithText: defineRoutine(
    'complete_with_text',
    { ...LEASE_KEY, pages: 'json', words: 'json', handlerRevision: 'integer' },
    { held: 'boolean' },
  ),
  reserveFile: defineRoutine('reserve_file', LEASE_KEY, { blobId: 'uuid?' }),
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
