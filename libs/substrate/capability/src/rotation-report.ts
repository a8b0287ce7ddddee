import type { Counter, Gauge, Log, Metrics } from '@mailroom/runtime';

const DAY_MS = 24 * 60 * 60 * 1000;
/** Provisioning renews a SAS in its last 60 days, so a run after the first warning ends them. */
const WARN_WITHIN_MS = 30 * DAY_MS;

/** Tells the operator which credentials were replaced, which were refused, and which will expire. */
export class RotationReport {
  private readonly rotations: Counter<'setting' | 'result'>;
  private readonly expiries: Gauge<'setting'>;
  private readonly warnedAt = new Map<string, number>();

  constructor(
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.rotations = metrics.counter(
      'credential_rotations_total',
      'New credentials found while running, by result.',
      ['setting', 'result'],
    );
    this.expiries = metrics.gauge(
      'sas_expiry_timestamp_seconds',
      'When each SAS in use expires, in Unix time.',
      ['setting'],
    );
  }

  rotation(setting: string, error?: unknown): void {
    this.rotations.inc({ setting, result: error === undefined ? 'accepted' : 'refused' });
    if (error === undefined) this.log.info({ setting }, 'credential rotated');
    else this.log.error({ setting, error }, 'new credential refused: it is not in use');
  }

  /** Warns once a day. */
  expiry(setting: string, expiresAt: Date | undefined): void {
    if (expiresAt === undefined) return this.expiries.remove({ setting });
    this.expiries.set({ setting }, expiresAt.getTime() / 1000);

    const now = Date.now();
    if (expiresAt.getTime() - now > WARN_WITHIN_MS) return;
    if (now - (this.warnedAt.get(setting) ?? 0) < DAY_MS) return;
    this.warnedAt.set(setting, now);
    this.log.warn({ setting, expiresAt }, 'a SAS is near its expiry: run `mailroom provision`');
  }
}
