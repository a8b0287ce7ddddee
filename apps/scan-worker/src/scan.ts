import {
  SIGNATURES_CHANGED,
  ScanEngine,
  Scanner,
  beginScan,
  commitVerdict,
} from '@mailroom/scanning';
import { Storage } from '@mailroom/storage';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';
import { AutomaticRescan, type Rescanned } from './automatic-rescan';
import { ScanMetrics, type TimedScan } from './scan-metrics';
import { StoredBytes } from './stored-bytes';

@JobHandler('scan')
export class Scan implements Handler<TimedScan | Rescanned> {
  constructor(
    private readonly engine: ScanEngine,
    private readonly scanner: Scanner,
    private readonly storage: Storage,
    private readonly metrics: ScanMetrics,
    private readonly rescan: AutomaticRescan,
  ) {}

  probe(signal: AbortSignal): Promise<void> {
    return this.engine.certify(signal);
  }

  async run(job: Job): Promise<TimedScan | Rescanned> {
    if (job.eventType === SIGNATURES_CHANGED) return this.rescan.run(job);
    const { lease, signal } = job;
    const uploaded = await lease.callOne(beginScan, {});
    const createdAtMs = performance.now() - uploaded.ageMs;

    // Asked first: if signatures reload meanwhile, the verdict names the older set, not the newer.
    const engine = await this.engine.identify(signal);
    const bytes = new StoredBytes(this.storage, job, uploaded);

    const { fileName: name, size, origin, allowActiveContent } = uploaded;
    const result = await this.scanner.judge(
      { name, size, open: bytes.open, examine: !allowActiveContent },
      signal,
    );
    if ('category' in result) {
      // A scanner with a full disk fails every file, so no replica may try again without a probe.
      throw new JobFailure(result.category, { detail: result.detail, unanswered: true });
    }
    return { ...result, engine, etag: bytes.etag ?? '', origin, createdAtMs };
  }

  async commit(job: Job, scanned: TimedScan | Rescanned): Promise<boolean> {
    if ('finding' in scanned) return this.rescan.commit(job, scanned);
    const recorded = await commitVerdict(job.lease, scanned);
    if (recorded === undefined) return false;
    this.metrics.recordVerdict(scanned, recorded);
    job.log.info({ verdict: { ...scanned.verdict, ...recorded } }, 'verdict recorded');
    return true;
  }
}
