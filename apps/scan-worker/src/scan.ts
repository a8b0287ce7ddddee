import { LeaseLost } from '@mailroom/lease';
import { ScanEngine, Scanner, beginScan, commitVerdict, exactly } from '@mailroom/scanning';
import { BlobLost, Storage, UPLOADS_CONTAINER, blobName } from '@mailroom/storage';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';
import { ScanMetrics, type TimedScan } from './scan-metrics';

@JobHandler('scan')
export class Scan implements Handler<TimedScan> {
  constructor(
    private readonly engine: ScanEngine,
    private readonly scanner: Scanner,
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
    const uploads = this.storage.container(UPLOADS_CONTAINER);
    let etag: string | undefined;
    // A second reading is pinned to the ETag of the first.
    const open = async (): Promise<AsyncIterable<Buffer>> => {
      const blob = await uploads.read(blobName(workspaceId, uploaded.blobId), { signal, etag });
      if (blob.size !== uploaded.size) throw new BlobLost('integrity_mismatch');
      etag = blob.etag;
      return exactly(uploaded, blob.chunks);
    };

    const { fileName: name, size, origin, allowActiveContent } = uploaded;
    const result = await this.scanner.judge(
      { name, size, open, examine: !allowActiveContent },
      signal,
    );
    if ('category' in result) {
      // A scanner with a full disk fails every file, so no replica may try again without a probe.
      throw new JobFailure(result.category, { detail: result.detail, unanswered: true });
    }
    return { ...result, engine, etag: etag ?? '', origin, createdAtMs };
  }

  async commit(job: Job, scanned: TimedScan): Promise<boolean> {
    const recorded = await commitVerdict(job.lease, scanned);
    if (recorded === undefined) return false;
    this.metrics.recordVerdict(scanned, recorded);
    job.log.info({ verdict: { ...scanned.verdict, ...recorded } }, 'verdict recorded');
    return true;
  }
}
