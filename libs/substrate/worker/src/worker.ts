import { setMaxListeners } from 'node:events';
import { listJobKinds } from '@mailroom/job-truth';
import { storageScopesOf } from '@mailroom/manifest';
import { queueChannel } from '@mailroom/outbox';
import { DependencyUnavailable, Doorbell, HINT_GAP_MS, pause } from '@mailroom/runtime';
import type { AppContext } from '@mailroom/startup';
import { queueName } from '@mailroom/storage';
import { Delivery } from './delivery';
import { OutageWatch, type Probe } from './outage-watch';
import { Slots } from './slots';
import { createWorkerMetrics } from './worker-metrics';
import { readWorkerSettings } from './worker-settings';
import type { Kind, Workshop } from './workshop';

const RECEIVE_RETRY_MS = 250;
// A quiet queue is asked less often. A hint still wakes its worker at once.
const QUIET_AFTER_POLLS = 10;
const QUIET_SLOWDOWN = 5;

/** The one runtime behind every worker: receive, claim, run, settle, drain. */
export class Worker {
  private readonly stopping = new AbortController();
  private readonly interruption = new AbortController();
  private readonly tasks = new Set<Promise<void>>();
  private readonly vacancies: Doorbell[] = [];
  private readonly shop: Workshop;

  constructor(
    private readonly context: AppContext,
    private readonly kinds: Kind[],
  ) {
    const settings = readWorkerSettings(context.settings);
    setMaxListeners(0, this.stopping.signal, this.interruption.signal);
    this.shop = {
      ...context,
      settings,
      metrics: createWorkerMetrics(context.metrics, kinds),
      slots: new Slots(settings.concurrency, () => this.vacancies.forEach(({ ring }) => ring())),
      outages: new OutageWatch(this.probes(), context.health, this.stopping.signal),
      stopping: this.stopping.signal,
      interruption: this.interruption.signal,
    };
  }

  /** Rejects if a dependency is unsafe. One that is only down is waited for in the background. */
  async start(): Promise<void> {
    this.shop.outages.suspect();
    await this.shop.outages.probe();
    for (const kind of this.kinds) this.track(this.consume(kind));
  }

  /** Takes no more work, lets running jobs finish, and interrupts those that take too long. */
  async drain(): Promise<void> {
    this.stopping.abort();
    const deadline = setTimeout(() => this.interruption.abort(), this.shop.settings.drainMs);
    while (this.tasks.size > 0) await Promise.all(this.tasks);
    clearTimeout(deadline);
  }

  private async consume(kind: Kind): Promise<void> {
    const { database, storage, slots, outages, settings, stopping, log } = this.shop;
    const queue = storage.queue(queueName(kind.kind));
    const [arrival, vacancy] = [new Doorbell(HINT_GAP_MS), new Doorbell()];
    const { pollMs } = database.onHint(queueChannel(kind.kind), arrival.ring);
    this.vacancies.push(vacancy);

    for (let emptyPolls = 0; ;) {
      await outages.allClear();
      if (stopping.aborted) return;

      const room = Math.min(slots.free, queue.mostPerReceive);
      if (room === 0) {
        await vacancy.wait(pollMs, stopping);
        continue;
      }
      try {
        const messages = await queue.receive(room, settings.leaseSeconds);
        for (const message of messages) this.track(new Delivery(this.shop, kind, message).handle());
        emptyPolls = messages.length > 0 ? 0 : emptyPolls + 1;
        const waitMs = emptyPolls < QUIET_AFTER_POLLS ? pollMs : pollMs * QUIET_SLOWDOWN;
        if (messages.length < room) await arrival.wait(waitMs, stopping);
      } catch (error) {
        if (!(error instanceof DependencyUnavailable)) throw error;
        log.warn({ kind: kind.kind, error }, 'cannot receive');
        outages.suspect();
        await pause(RECEIVE_RETRY_MS, stopping);
      }
    }
  }

  private probes(): Probe[] {
    const { database, storage, manifest } = this.context;
    // A missing poison queue delays only what is bound for it.
    const needed = storageScopesOf(manifest, []).filter(({ name }) => !name.endsWith('-poison'));
    return [
      () => database.call(listJobKinds, {}),
      ...needed.map((scope) => () => storage.probe(scope)),
      ...this.kinds.map(
        ({ handler }): Probe =>
          async (signal) =>
            handler.probe?.(signal),
      ),
    ];
  }

  // A task rejects only on a fault that it cannot handle. Left unhandled, that ends the process.
  private track(task: Promise<void>): void {
    const tracked = task.finally(() => this.tasks.delete(tracked));
    this.tasks.add(tracked);
  }
}
