import { Metrics, type Counter } from '@mailroom/runtime';
import {
  ScanEngine,
  Scanner,
  automaticRescanRoutines,
  engineValues,
  reasonOf,
  type EngineIdentity,
  type Verdict,
} from '@mailroom/scanning';
import { Storage } from '@mailroom/storage';
import { DeferJob, JobFailure, type Job } from '@mailroom/worker';
import { Injectable } from '@nestjs/common';
import { StoredBytes } from './stored-bytes';

const AWAIT_SIGNATURES_SECONDS = 5;

export interface Rescanned {
  /** Null if the engine gave no verdict in any attempt. */
  finding: Verdict | null;
  engine: EngineIdentity;
}

/** Scans clean bytes again after a change of signatures. The upload policy is not applied again. */
@Injectable()
export class AutomaticRescan {
  private readonly results: Counter<'status'>;

  constructor(
    private readonly engine: ScanEngine,
    private readonly scanner: Scanner,
    private readonly storage: Storage,
    metrics: Metrics,
  ) {
    this.results = metrics.counter('automatic_rescans_total', 'Automatic rescans ended.', [
      'status',
    ]);
  }

  async run(job: Job): Promise<Rescanned> {
    const engine = await this.engine.identify(job.signal);
    const stored = await job.lease.callOne(automaticRescanRoutines.begin, engineValues(engine));
    if (stored.isBehind) {
      throw new DeferJob({ seconds: AWAIT_SIGNATURES_SECONDS, reason: 'older_signatures' });
    }

    const { open } = new StoredBytes(this.storage, job, stored);
    const upload = { name: stored.fileName, size: stored.size, open, examine: false };
    const result = await this.scanner.judge(upload, job.signal);
    if (!('category' in result)) return { finding: result.verdict, engine };
    // The bytes stay as they were, and an alert for each of a week's files would help nobody.
    if (stored.isLastAttempt) return { finding: null, engine };
    throw new JobFailure(result.category, { detail: result.detail, unanswered: true });
  }

  async commit(job: Job, { finding, engine }: Rescanned): Promise<boolean> {
    const result = {
      status: finding?.status ?? ('failed' as const),
      reason: finding && reasonOf(finding),
      signature: finding?.status === 'malicious' ? finding.signature : null,
    };
    const values = { ...result, ...engineValues(engine) };
    const recorded = await job.lease.call(automaticRescanRoutines.record, values);
    if (!recorded?.held) return false;
    this.results.inc({ status: result.status });
    job.log.info({ verdict: result }, 'rescan recorded');
    return true;
  }
}
