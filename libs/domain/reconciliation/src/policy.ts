import type { Database } from '@mailroom/database';
import { ConfigurationError, type Settings } from '@mailroom/runtime';
import { objectionToEnvironment } from '@mailroom/scanning';
import type { Storage } from '@mailroom/storage';

const DAY = 86_400;

export interface Policy {
  graceSeconds: number;
  orphanGraceSeconds: number;
  retentionDays: number;
  eventRetentionDays: number;
  allowsDevelopmentEngine: boolean;
}

export interface Reconciliation {
  database: Database;
  storage: Storage;
  policy: Policy;
  /** The optional capabilities to use: `repair`, `retention` and `orphan-deletion`. */
  capabilities: string[];
  signal?: AbortSignal;
}

export function readPolicy(settings: Settings): Policy {
  const read = (name: string, fallback: number, min: number, max: number): number =>
    settings.integer(name, { default: fallback, min, max });

  const uploadSeconds = read('UPLOAD_TIME_LIMIT_SECONDS', 3600, 60, DAY);
  const orphanGraceSeconds = read('RECONCILE_ORPHAN_GRACE_SECONDS', 2 * DAY, 1, 365 * DAY);
  if (orphanGraceSeconds <= uploadSeconds) {
    throw new ConfigurationError(
      `RECONCILE_ORPHAN_GRACE_SECONDS must be more than UPLOAD_TIME_LIMIT_SECONDS (${uploadSeconds}), ` +
        'or an upload in progress could be taken for an orphan.',
    );
  }
  return {
    graceSeconds: read('RECONCILE_GRACE_SECONDS', 60, 1, DAY),
    orphanGraceSeconds,
    // A message lives for seven days, and is poison if it outlives its job.
    retentionDays: read('JOB_RETENTION_DAYS', 30, 8, 36_500),
    // The overview looks back seven days.
    eventRetentionDays: read('EVENT_RETENTION_DAYS', 365, 8, 36_500),
    allowsDevelopmentEngine: objectionToEnvironment(settings) === undefined,
  };
}
