import { LeaseLost } from '@mailroom/lease';
import { ScanEngine, beginScan, commitVerdict, exactly } from '@mailroom/scanning';
import { BlobLost, Storage, UPLOADS_CONTAINER, blobName } from '@mailroom/storage';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';
import { ScanMetrics, type TimedScan } from './scan-metrics';

@JobHandler('scan')
export class Scan implements Handler<TimedScan> {
  constructor(
    private readonly engine: ScanEngine,
    private readonly storage: Storage,
    private readonly metrics: ScanMetrics,
  ) {}

  probe(signal: AbortSignal): Promise<void> {
    return this.engine.certify(signal);
  }

  async run({ lease, workspaceId, signal }: Job): Promise<TimedScan> {
    const uploaded = await lease.call(beginScan, {});
    if (uploaded === undefined) throw new LeaseLost();
    const createdAtMs = performance.now() - uploaded.ageMs;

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
    return {
      verdict: result,
      engine,
      etag,
      contentType: null,
      activeContent: null,
      origin: uploaded.origin,
      createdAtMs,
    };
  }

  async commit(job: Job, scanned: TimedScan): Promise<boolean> {
    const recorded = await commitVerdict(job.lease, scanned);
    if (recorded === undefined) return false;
    this.metrics.recordVerdict(scanned, recorded);
    job.log.info({ verdict: { ...scanned.verdict, ...recorded } }, 'verdict recorded');
    return true;
  }
}
