import { Log, Settings, describeError, pause } from '@mailroom/runtime';
import {
  Module,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Gauges } from './gauges';
import { Passes } from './passes';

const GAUGE_SECONDS = 5;

/** Each task has a loop of its own, so a slow listing delays neither repair nor the gauges. */
@Module({ providers: [Gauges, Passes] })
export class ReconcilerModule implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly intervalSeconds: number;
  private readonly inventorySeconds: number;
  private loops: Promise<void>[] = [];

  constructor(
    private readonly gauges: Gauges,
    private readonly passes: Passes,
    private readonly log: Log,
    settings: Settings,
  ) {
    const seconds = (name: string, fallback: number): number =>
      settings.integer(name, { default: fallback, min: 1, max: 604_800 });
    this.intervalSeconds = seconds('RECONCILE_INTERVAL_SECONDS', 60);
    this.inventorySeconds = seconds('RECONCILE_INVENTORY_SECONDS', 21_600);
  }

  onApplicationBootstrap(): void {
    const { gauges, passes, intervalSeconds } = this;
    const { signal } = this.stopping;
    const gaugeSeconds = Math.min(GAUGE_SECONDS, intervalSeconds);
    this.loops = [
      this.repeat('gauges', gaugeSeconds, () => gauges.measureJobs()),
      this.repeat('checks', intervalSeconds, () => passes.checkJobs(signal)),
      this.repeat('retention', intervalSeconds, () => passes.prune(signal)),
      this.repeat('inventory', this.inventorySeconds, () => passes.checkBlobs(signal)),
    ];
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }

  private async repeat(task: string, seconds: number, run: () => Promise<void>): Promise<void> {
    const { signal } = this.stopping;
    for (let failures = 0; !signal.aborted;) {
      await run().then(
        () => (failures = 0),
        (error: unknown) => {
          failures += 1;
          if (!signal.aborted)
            this.log.error({ task, cause: describeError(error) }, 'a task failed');
        },
      );
      // An inventory that failed need not wait hours for its next turn.
      const retrySeconds = failures > 0 ? this.intervalSeconds * 2 ** (failures - 1) : Infinity;
      await pause(Math.min(seconds, retrySeconds) * 1000, signal);
    }
  }
}
