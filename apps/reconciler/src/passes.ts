import { Database } from '@mailroom/database';
import { containersGiven, grantedCapabilities } from '@mailroom/manifest';
import {
  BLOB_CHECKS,
  Findings,
  QUEUE_CHECKS,
  SQL_CHECKS,
  prune,
  readPolicy,
  reconcileBlobs,
  reconcileJobs,
  type CheckCode,
  type Reconciliation,
} from '@mailroom/reconciliation';
import { Log, Metrics, Settings, type Gauge } from '@mailroom/runtime';
import { Storage } from '@mailroom/storage';
import { Injectable } from '@nestjs/common';

/** Runs each part of reconciliation with what was granted, and tells the log and the metrics. */
@Injectable()
export class Passes {
  private readonly context: Reconciliation;
  private readonly found: Gauge<'check'>;
  private readonly poison: Gauge<'kind'>;
  private readonly lastSuccess: Gauge;
  private readonly lastInventory: Gauge;

  constructor(
    database: Database,
    storage: Storage,
    metrics: Metrics,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {
    const capabilities = grantedCapabilities(settings);
    this.context = { database, storage, capabilities, policy: readPolicy(settings) };
    this.found = metrics.gauge('reconcile_findings', 'What each check last counted.', ['check']);
    this.poison = metrics.gauge('poison_messages', 'Approximate poison queue depth.', ['kind']);
    this.lastSuccess = metrics.gauge(
      'reconcile_last_success_timestamp_seconds',
      'When every check of jobs and queues last ran without an error.',
      [],
    );
    this.lastInventory = metrics.gauge(
      'reconcile_last_inventory_timestamp_seconds',
      'When every container was last compared with SQL.',
      [],
    );
  }

  async checkJobs(signal: AbortSignal): Promise<void> {
    const findings = new Findings();
    const checking = reconcileJobs({ ...this.context, signal }, findings);
    // A depth that was not measured this time is withdrawn.
    const { kinds, redispatched } = await checking.finally(() => this.poison.reset());
    for (const { kind, poisonDepth } of kinds) {
      if (poisonDepth !== null) this.poison.set({ kind }, poisonDepth);
    }
    if (redispatched > 0) this.log.info({ redispatched }, 'sent lost wake-ups again');
    this.publish(findings, { ...SQL_CHECKS, ...QUEUE_CHECKS }, this.lastSuccess);
  }

  async checkBlobs(signal: AbortSignal): Promise<void> {
    const findings = new Findings();
    const containers = containersGiven(this.settings);
    const totals = await reconcileBlobs({ ...this.context, signal }, containers, findings);
    for (const container of totals) this.log.info({ ...container }, 'took an inventory');
    this.publish(findings, BLOB_CHECKS, this.lastInventory);
  }

  async prune(signal: AbortSignal): Promise<void> {
    if (!this.context.capabilities.includes('retention')) return;
    const pruned = await prune({ ...this.context, signal });
    if (pruned.jobs + pruned.events > 0) this.log.info({ ...pruned }, 'removed what had aged out');
  }

  private publish(findings: Findings, checks: object, succeeded: Gauge): void {
    for (const { code, count, oldestSeconds, samples, action } of findings.items) {
      // A blob that is not of our making may carry a file's name.
      const shown = code === 'unrecognized_blobs' ? [] : samples;
      this.log.warn({ check: code, count, oldestSeconds, samples: shown, action }, 'finding');
    }
    const { errors } = findings;
    for (const check of Object.keys(checks) as CheckCode[]) {
      // Only a complete pass may clear a finding.
      const count = findings.count(check);
      if (count > 0 || errors.length === 0) this.found.set({ check }, count);
    }
    if (errors.length > 0) {
      throw new Error(errors.map(({ step, message }) => `${step}: ${message}`).join('; '));
    }
    succeeded.setToCurrentTime();
  }
}
