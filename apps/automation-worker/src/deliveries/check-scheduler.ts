import { Database } from '@mailroom/database';
import { checkRoutines } from '@mailroom/deliveries';
import { Log, pause } from '@mailroom/runtime';
import { BackgroundTask } from '@mailroom/startup';
import { Injectable } from '@nestjs/common';

const WAKE_MS = 60_000;

/** Asks once a minute whether a background check is due. SQL keeps all replicas to one between them. */
@Injectable()
export class CheckScheduler extends BackgroundTask {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {
    super();
  }

  protected async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const [due] = await this.database.call(checkRoutines.schedule, {});
        if (due) this.log.info(due, 'a background check was due');
      } catch (error) {
        this.log.warn({ error }, 'cannot schedule a background check');
      }
      await pause(WAKE_MS, signal);
    }
  }
}
