import { LeaseLost } from '@mailroom/lease';
import { Metrics, type Counter } from '@mailroom/runtime';
import { ScanEngine, beginScan, commitVerdict, exactly, type Scanned } from '@mailroom/scanning';
import { BlobLost, Storage, UPLOADS_CONTAINER, blobName } from '@mailroom/storage';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';

@JobHandler('scan')
export class Scan implements Handler<Scanned> {
  private readonly verdicts: Counter<'status' | 'engine'>;

  constructor(
    private readonly engine: ScanEngine,
    private readonly storage: Storage,
    metrics: Metrics,
  ) {
    this.verdicts = metrics.counter('verdicts_total', 'Verdicts recorded.', ['status', 'engine']);
  }

  probe(signal: AbortSignal): Promise<void> {
    return this.engine.certify(signal);
  }

  async run({ lease, workspaceId, signal }: Job): Promise<Scanned> {
    const uploaded = await lease.call(beginScan, {});
    if (uploaded === undefined) throw new LeaseLost();

    // Asked first: if signatures reload meanwhile, the verdict names the older set, not the newer.
    const engine = await this.engine.identify(signal);
    const { etag, size, chunks } = await this.storage
      .container(UPLOADS_CONTAINER)
      .read(blobName(workspaceId, uploaded.blobId), { signal });
    if (size !== uploaded.size) throw new BlobLost('integrity_mismatch');

    const result = await this.engine.scan(exactly(uploaded, chunks), signal);
    if (result.status === 'no_verdict') {
      // A scanner with a full disk fails every file, so no replica may try again without a probe.
      throw new JobFailure(result.category, { detail: result.detail, unanswered: true });
    }
    return { verdict: result, engine, etag };
  }

  async commit(job: Job, scanned: Scanned): Promise<boolean> {
    if (!(await commitVerdict(job.lease, scanned))) return false;
    this.verdicts.inc({ status: scanned.verdict.status, engine: scanned.engine.name });
    job.log.info({ verdict: scanned.verdict }, 'verdict recorded');
    return true;
  }
}
