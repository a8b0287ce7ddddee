import type { Settings } from '@mailroom/runtime';

export interface WorkerSettings {
  concurrency: number;
  leaseSeconds: number;
  backoff: { firstMs: number; capMs: number };
  /** Zero leaves each kind the limit in its manifest. */
  timeLimitSeconds: number;
  drainMs: number;
}

const BACKOFF_CAP_SECONDS = 900;

export function readWorkerSettings(settings: Settings): WorkerSettings {
  const read = (name: string, fallback: number, max: number): number =>
    settings.integer(name, { default: fallback, min: 1, max });
  return {
    concurrency: read('WORKER_CONCURRENCY', 8, 256),
    leaseSeconds: read('JOB_LEASE_SECONDS', 30, 3600),
    backoff: {
      firstMs: read('JOB_BACKOFF_SECONDS', 5, BACKOFF_CAP_SECONDS) * 1000,
      capMs: BACKOFF_CAP_SECONDS * 1000,
    },
    timeLimitSeconds: read('JOB_TIME_LIMIT_SECONDS', 0, 86_400),
    drainMs: settings.drainMs(),
  };
}
