import { defineRoutine, type Database, type RowOf } from '@mailroom/database';

const LIMITS = {
  runningJobs: 'integer?',
  uploadsPerMinute: 'integer?',
  storedBytes: 'bigint?',
  backlog: 'integer?',
} as const;

/** A workspace's own. Null leaves running jobs uncapped, and any other at the API's default. */
export type Limits = RowOf<typeof LIMITS>;

export const LARGEST_LIMITS: Record<keyof Limits, number> = {
  runningJobs: 1e9,
  uploadsPerMinute: 1e9,
  storedBytes: Number.MAX_SAFE_INTEGER,
  backlog: 1e9,
};

export const limitRoutines = {
  set: defineRoutine('set_limits', { workspaceId: 'uuid', changes: 'json' }, {}),
  read: defineRoutine(
    'read_limits',
    { workspaceId: 'uuid' },
    { ...LIMITS, usedBytes: 'bigint', usedBacklog: 'bigint' },
  ),
  allowUploads: defineRoutine(
    'allow_uploads',
    {
      workspaceId: 'uuid',
      unused: 'integer',
      uploadsPerMinute: 'integer',
      storedBytes: 'bigint',
      backlog: 'integer',
    },
    {
      outcome: ['allowed', 'stored_bytes', 'backlog', 'upload_rate'],
      uploads: 'integer',
      freeBytes: 'bigint',
      waitSeconds: 'integer?',
    },
  ),
};

export type LimitsInUse = RowOf<typeof limitRoutines.read.columns>;

/** Says what is wrong with a limit, worded to follow its name, or nothing if it is fine. */
export function limitFlaw(name: keyof Limits, value: unknown): string | undefined {
  const most = LARGEST_LIMITS[name];
  const fits = typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= most;
  return fits ? undefined : `must be a whole number from 1 to ${most}`;
}

/** Undefined if the workspace is unknown or deleted. */
export async function readLimits(
  database: Database,
  workspaceId: string,
): Promise<LimitsInUse | undefined> {
  return (await database.call(limitRoutines.read, { workspaceId }))[0];
}
