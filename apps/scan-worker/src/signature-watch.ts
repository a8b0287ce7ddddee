import { Database } from '@mailroom/database';
import { DependencyUnavailable, Log, Settings, pause, untilTick } from '@mailroom/runtime';
import { ScanEngine, automaticRescanRoutines, engineValues } from '@mailroom/scanning';
import { BackgroundTask } from '@mailroom/startup';
import { Injectable } from '@nestjs/common';

// SQL takes signatures for withdrawn once they have gone unreported for a minute.
const REPORT_EVERY_MS = 5000;
const DAY_SECONDS = 86_400;

/** Tells SQL which signatures this scanner has, so that a change is noticed while no upload arrives. */
@Injectable()
export class SignatureWatch extends BackgroundTask {
  private readonly policy: { days: number; intervalSeconds: number };

  constructor(
    private readonly engine: ScanEngine,
    private readonly database: Database,
    private readonly log: Log,
    settings: Settings,
  ) {
    super();
    this.policy = {
      days: settings.integer('AUTO_RESCAN_DAYS', { default: 7, min: 0, max: 36_500 }),
      intervalSeconds: settings.integer('AUTO_RESCAN_INTERVAL_SECONDS', {
        default: DAY_SECONDS,
        min: 1,
        max: 365 * DAY_SECONDS,
      }),
    };
  }

  protected async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const engine = await this.engine.identify(signal);
        await this.database.call(automaticRescanRoutines.report, {
          ...engineValues(engine),
          ...this.policy,
          builtAt: engine.signaturesBuiltAt ?? null,
        });
      } catch (error) {
        // The worker's probe and heartbeat report an outage of either.
        if (!(error instanceof DependencyUnavailable) && error !== signal.reason) {
          this.log.warn({ error }, 'could not report the signatures');
        }
      }
      await pause(untilTick(REPORT_EVERY_MS), signal);
    }
  }
}
