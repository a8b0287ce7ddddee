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
  shield: defineRoutine(
    'shield_unknown_blobs',
    { container: 'text', blobs: 'json' },
    { name: 'text' },
  ),
  listShields: defineRoutine(
    'list_shields',
    {},
    { container: 'text', name: 'text', shieldedAt: 'timestamp' },
  ),
  liftShields: defineRoutine(
    'lift_shields',
    { container: 'text?', name: 'text?' },
    { lifted: 'integer' },
  ),
};
