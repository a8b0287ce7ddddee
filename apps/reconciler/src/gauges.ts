import { Database, type RowOf } from '@mailroom/database';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { Metrics, type Gauge } from '@mailroom/runtime';
import { Injectable } from '@nestjs/common';

type Measured = RowOf<typeof reconciliationRoutines.measureKinds.columns>;

const BY_KIND: [name: string, help: string, read: (row: Measured) => number][] = [
  ['backlog_jobs', 'Jobs that a worker could start now.', (row) => row.backlog],
  [
    'backlog_oldest_seconds',
    'How long the oldest of them has been due.',
    (row) => row.backlogSeconds,
  ],
  ['running_jobs', 'Jobs under a live lease.', (row) => row.running],
  [
    'demand_jobs',
    'Jobs that need a worker now: the figure to scale on.',
    (row) => row.running + (row.state === 'enabled' ? row.backlog : 0),
  ],
  ['jobs_needing_attention', 'Jobs given up and not resolved.', (row) => row.needingAttention],
  ['kind_paused', '1 if the kind is paused or disabled.', (row) => Number(row.state !== 'enabled')],
];

/** A gauge that cannot be measured is withdrawn: nothing should scale on a stale number. */
@Injectable()
export class Gauges {
  private readonly byKind: { gauge: Gauge<'kind'>; read: (row: Measured) => number }[];
  private readonly oldestPending: Gauge;
  private readonly rescans: Gauge;

  constructor(
    private readonly database: Database,
    metrics: Metrics,
  ) {
    this.byKind = BY_KIND.map(([name, help, read]) => ({
      gauge: metrics.gauge(name, help, ['kind']),
      read,
    }));
    this.oldestPending = metrics.gauge(
      'outbox_oldest_pending_seconds',
      'How long the oldest unsent outbox row has waited for a dispatcher.',
      [],
    );
    this.oldestPending.remove();
    this.rescans = metrics.gauge(
      'rescans_remaining',
      'Files that the newest signatures have yet to scan.',
      [],
    );
    this.rescans.remove();
  }

  async measureJobs(): Promise<void> {
    try {
      const rows = await this.database.call(reconciliationRoutines.measureKinds, {});
      for (const { gauge, read } of this.byKind) {
        for (const row of rows) gauge.set({ kind: row.kind }, read(row));
      }
      this.oldestPending.set(Math.max(0, ...rows.map(({ unsentSeconds }) => unsentSeconds)));
      const [rescans] = await this.database.call(reconciliationRoutines.measureRescans, {});
      this.rescans.set(rescans?.remaining ?? 0);
    } catch (error) {
      this.rescans.remove();
      for (const { gauge } of this.byKind) gauge.reset();
      this.oldestPending.remove();
      throw error;
    }
  }
}
