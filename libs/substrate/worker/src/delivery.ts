import { claimJob } from '@mailroom/job-truth';
import { moveToPoison, parseMessage, type Message } from '@mailroom/outbox';
import { DependencyUnavailable } from '@mailroom/runtime';
import { poisonQueueName, queueName, type ReceivedMessage } from '@mailroom/storage';
import { runAttempt, type Attempt } from './attempt';
import type { Kind, Workshop } from './workshop';

type Settlement = 'acknowledge' | 'poison' | { showInSeconds: number };

/** One received message, from its claim to its settlement. */
export class Delivery {
  constructor(
    private readonly shop: Workshop,
    private readonly kind: Kind,
    private readonly received: ReceivedMessage,
  ) {}

  async handle(): Promise<void> {
    try {
      const message = parseMessage(this.received.body);
      await this.settle(message ? await this.work(message) : 'poison');
    } catch (error) {
      if (!(error instanceof DependencyUnavailable)) throw error;
      // The message comes back by itself, and SQL says then what is left to do.
      this.shop.outages.suspect();
      this.shop.log.warn({ messageId: this.received.id, error }, 'message left on the queue');
    }
  }

  private async work(message: Message): Promise<Settlement> {
    const { slots, outages } = this.shop;
    const settlement = await slots.hold('one', () => this.claimAndRun(message, false));
    if (settlement !== 'run_alone') return settlement;

    const alone = await slots.hold('all', () => {
      // Another replica may have met the outage. Without a probe, this one would spend an attempt too.
      outages.suspect();
      return this.claimAndRun(message, true);
    });
    return alone === 'run_alone' ? { showInSeconds: 0 } : alone;
  }

  private async claimAndRun(message: Message, alone: boolean): Promise<Settlement | 'run_alone'> {
    const { database, settings, outages, stopping, metrics } = this.shop;
    await outages.allClear();
    if (stopping.aborted) return { showInSeconds: 0 };

    const [{ kind }, { backgroundJobId: jobId }] = [this.kind, message];
    const { leaseSeconds } = settings;
    const claim = await claimJob(database, { ...message, kind, jobId, leaseSeconds, alone });
    metrics.claims.inc({ kind, outcome: claim.outcome });
    if (claim.outcome === 'poison') return 'poison';

    const log = this.shop.log.child({ correlationId: claim.correlationId, jobId, kind });
    switch (claim.outcome) {
      case 'finished':
      case 'not_now':
        return 'acknowledge';
      case 'leased_elsewhere':
        return { showInSeconds: claim.waitSeconds };
      case 'given_up':
        log.error({}, 'job needs attention');
        return 'acknowledge';
      case 'run_alone':
        log.info({}, 'the last attempt got no answer, so the job will run alone');
        return 'run_alone';
      case 'claimed':
        return this.run({
          kind: this.kind,
          message,
          claim,
          log: log.child({ attempt: claim.attempt }),
        });
    }
  }

  private async run(attempt: Attempt): Promise<Settlement> {
    const hiding = this.keepHidden();
    try {
      const ending = await runAttempt(this.shop, attempt);
      return ending === 'lease_lost' ? { showInSeconds: 1 } : 'acknowledge';
    } finally {
      clearInterval(hiding);
    }
  }

  /** Best effort, and apart from the lease: if it fails, a duplicate finds the lease and backs off. */
  private keepHidden(): NodeJS.Timeout {
    const { leaseSeconds } = this.shop.settings;
    let renewal: Promise<unknown> | undefined;
    // One at a time. Behind a silent queue they would pile up, and the settlement waits for them all.
    return setInterval(() => {
      renewal ??= this.received
        .hideFor(leaseSeconds)
        .catch(() => undefined)
        .finally(() => (renewal = undefined));
    }, leaseSeconds * 500);
  }

  private settle(settlement: Settlement): Promise<void> {
    const { storage, log } = this.shop;
    const { kind } = this.kind;
    // Only after the commit: a crash before this costs a duplicate, not a job.
    if (settlement === 'acknowledge') return this.received.delete();
    if (settlement !== 'poison') return this.received.hideFor(settlement.showInSeconds);

    log.error({ kind, messageId: this.received.id }, 'no job answers for a message');
    return moveToPoison(this.received, storage.queue(poisonQueueName(queueName(kind))));
  }
}
