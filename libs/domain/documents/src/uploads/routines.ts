import { defineRoutine } from '@mailroom/database';

export const uploadRoutines = {
  reserve: defineRoutine(
    'reserve_uploads',
    { workspaceId: 'uuid', count: 'integer', leaseSeconds: 'integer' },
    { blobId: 'uuid' },
  ),
  renew: defineRoutine(
    'renew_upload',
    { workspaceId: 'uuid', blobId: 'uuid', leaseSeconds: 'integer' },
    { outcome: ['renewed', 'expired', 'deleted'] },
  ),
  release: defineRoutine(
    'release_uploads',
    { workspaceId: 'uuid', blobIds: 'json', written: 'boolean' },
    {},
  ),
};
