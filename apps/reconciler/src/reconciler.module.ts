import { Log, Settings, describeError, pause } from '@mailroom/runtime';
import { BackgroundTask } from '@mailroom/startup';
import { Module } from '@nestjs/common';
import { Gauges } from './gauges';
import { Passes } from './passes';

const GAUGE_SECONDS = 5;

/** Each task has a loop of its own, so a slow listing delays neither repair nor the gauges. */
@Module({ providers: [Gauges, Passes] })
export class ReconcilerModule extends BackgroundTask {
  private readonly intervalSeconds: number;
  private readonly inventorySeconds: number;

  constructor(
    private readonly gauges: Gauges,
    private readonly passes: Passes,
    private readonly log: Log,
    settings: Settings,
  ) {
    super();
    const seconds = (name: string, fallback: number): number =>
      settings.integer(name, { default: fallback, min: 1, max: 604_800 });
    this.intervalSeconds = seconds('RECONCILE_INTERVAL_SECONDS', 60);
    this.inventorySeconds = seconds('RECONCILE_INVENTORY_SECONDS', 21_600);
  }

  protected run(signal: AbortSignal): Promise<unknown> {
    const { gauges, passes, intervalSeconds, inventorySeconds } = this;
    const gaugeSeconds = Math.min(GAUGE_SECONDS, intervalSeconds);
    return Promise.all([
      this.repeat('gauges', gaugeSeconds, signal, () => gauges.measureJobs()),
      this.repeat('checks', intervalSeconds, signal, () => passes.checkJobs(signal)),
      this.repeat('retention', intervalSeconds, signal, () => passes.prune(signal)),
      this.repeat('inventory', inventorySeconds, signal, () => passes.checkBlobs(signal)),
    ]);
  }

  private async repeat(
    task: string,
    seconds: number,
    signal: AbortSignal,
    run: () => Promise<void>,
  ): Promise<void> {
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
