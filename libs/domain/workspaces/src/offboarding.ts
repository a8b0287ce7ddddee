import { defineRoutine, type RowOf } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';

/** The event of a `purge` job that is about a whole workspace. */
export const WORKSPACE_DELETED = 'workspace.deleted';

export const offboardingRoutines = {
  delete: defineRoutine('delete_workspace', { workspaceId: 'uuid', correlationId: 'uuid' }, {}),
  countRemains: defineRoutine(
    'count_workspace_remains',
    { workspaceId: 'uuid' },
    { documents: 'bigint', blobs: 'bigint', jobs: 'bigint', stalled: 'boolean' },
  ),
  beginPurge: defineRoutine(
    'begin_workspace_purge',
    { ...LEASE_KEY, limit: 'integer' },
    { documentId: 'uuid?', container: 'text', name: 'text' },
  ),
  finishPurge: defineRoutine(
    'finish_workspace_purge',
    { ...LEASE_KEY, blobs: 'json', rowLimit: 'integer' },
    { held: 'boolean' },
  ),
};

export type Remains = RowOf<typeof offboardingRoutines.countRemains.columns>;
