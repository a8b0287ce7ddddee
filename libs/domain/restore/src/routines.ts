import { defineRoutine } from '@mailroom/database';

export const restoreRoutines = {
  settle: defineRoutine('settle_after_restore', {}, { change: 'text', total: 'integer' }),
  listNeeded: defineRoutine(
    'list_needed_blobs',
    { after: 'uuid', limit: 'integer' },
    {
      workspaceId: 'uuid',
      documentId: 'uuid',
      container: 'text',
      blobId: 'uuid',
      sha256: 'text?',
      etag: 'text?',
    },
  ),
  renewEtag: defineRoutine(
    'renew_etag',
    { workspaceId: 'uuid', blobId: 'uuid', sha256: 'text', etag: 'text' },
    { renewed: 'boolean' },
  ),
  protect: defineRoutine('protect_orphans', { container: 'text', blobs: 'json' }, { name: 'text' }),
  listProtected: defineRoutine(
    'list_protected_orphans',
    {},
    { container: 'text', name: 'text', protectedAt: 'timestamp' },
  ),
  unprotect: defineRoutine(
    'unprotect_orphans',
    { container: 'text?', name: 'text?' },
    { lifted: 'integer' },
  ),
};
