import { Metrics, type Counter, type Histogram } from '@mailroom/runtime';
import { ScanEngine, type Recorded, type Scanned } from '@mailroom/scanning';
import { Injectable } from '@nestjs/common';

// A version can wait out a backlog or an outage, so these go far past any one attempt.
const WAIT_BUCKETS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600, 21_600];
const ASK_ENGINE_MS = 1000;

export interface TimedScan extends Scanned {
  origin: 'upload' | 'rescan';
  /** When SQL made the version, as a `performance.now()`. This host's wall clock plays no part. */
  createdAtMs: number;
}

@Injectable()
export class ScanMetrics {
  private readonly verdicts: Counter<'status' | 'engine'>;
  private readonly waits: Histogram<'origin'>;

  constructor(metrics: Metrics, engine: ScanEngine) {
    this.verdicts = metrics.counter('verdicts_total', 'Verdicts recorded.', ['status', 'engine']);
    this.waits = metrics.seconds(
      'upload_to_verdict',
      "From a version's creation to its verdict, with every wait and attempt.",
      ['origin'],
      WAIT_BUCKETS,
    );
    this.waits.zero({ origin: 'upload' });

    const built = metrics.gauge(
      'signatures_built_timestamp_seconds',
      "When the engine's signatures were built, in Unix time. 0 if it gives no date.",
      ['engine'],
      // At each scrape, or an idle worker would never see an update. In an outage the last stands.
      async (): Promise<void> => {
        const now = await engine
          .identify(AbortSignal.timeout(ASK_ENGINE_MS))
          .catch(() => undefined);
        if (now) built.set({ engine: now.name }, (now.signaturesBuiltAt?.getTime() ?? 0) / 1000);
      },
    );
  }

  recordVerdict({ engine, origin, createdAtMs }: TimedScan, { status }: Recorded): void {
    this.verdicts.inc({ status, engine: engine.name });
    this.waits.observe({ origin }, (performance.now() - createdAtMs) / 1000);
  }
}
