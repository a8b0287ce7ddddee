import type { AppContext, KindManifest } from '@mailroom/capability';
import { claimJob, failJob, type Claim } from '@mailroom/job-truth';
import { LeaseLost } from '@mailroom/lease';
import { moveToPoison, parseMessage, type Message } from '@mailroom/outbox';
import { DependencyUnavailable, backoffMs, stackFrames, type Log } from '@mailroom/runtime';
import { poisonQueueName, queueName, type ReceivedMessage } from '@mailroom/storage';
import { HandlerStuck, runAttempt } from './attempt';
import { failureOf } from './failure';
import type { Handler } from './handler';
import type { OutageWatch } from './outage-watch';
import type { Slots } from './slots';
import type { WorkerMetrics } from './worker-metrics';
import type { WorkerSettings } from './worker-settings';

export interface Kind extends KindManifest {
  handler: Handler;
}

/** What all of a process's deliveries share. */
export interface Workshop extends Pick<AppContext, 'database' | 'storage' | 'log'> {
  settings: WorkerSettings;
  metrics: WorkerMetrics;
  slots: Slots;
  outages: OutageWatch;
  stopping: AbortSignal;
  interruption: AbortSignal;
}

type Settlement = 'acknowledge' | 'poison' | { showInSeconds: number };
type Claimed = Extract<Claim, { outcome: 'claimed' }>;
type Ending = 'succeeded' | 'retry_scheduled' | 'given_up' | 'lease_lost';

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
        return this.run(message, claim, log.child({ attempt: claim.attempt }));
    }
  }

  private async run(message: Message, claim: Claimed, log: Log): Promise<Settlement> {
    const { settings, storage, interruption, metrics } = this.shop;
    const { kind, handler } = this.kind;
    const stopTimer = metrics.attempts.startTimer({ kind });
    // Best effort, and apart from the lease: if it fails, a duplicate finds the lease and backs off.
    const hiding = setInterval(
      () => void this.received.hideFor(settings.leaseSeconds).catch(() => undefined),
      settings.leaseSeconds * 500,
    );

    let ending: Ending = 'succeeded';
    try {
      log.debug({}, 'job claimed');
      await runAttempt({
        ...{ id: message.backgroundJobId, workspaceId: message.workspaceId },
        ...{ attempt: claim.attempt, lease: claim.lease, log, handler, storage, interruption },
        timeLimitSeconds: settings.timeLimitSeconds || this.kind.timeLimitSeconds,
      });
      log.info({}, 'job succeeded');
    } catch (error) {
      if (error instanceof HandlerStuck) throw error;
      ending = await this.recordFailure(error, claim, log);
    } finally {
      clearInterval(hiding);
      claim.lease.release();
    }
    stopTimer({ outcome: ending });
    return ending === 'lease_lost' ? { showInSeconds: 1 } : 'acknowledge';
  }

  private async recordFailure(error: unknown, claim: Claimed, log: Log): Promise<Ending> {
    const { category, detail, permanent, unanswered } = failureOf(error);
    if (!permanent) this.shop.outages.suspect();

    const retryInMs = permanent ? null : backoffMs(claim.attempt, this.shop.settings.backoff);
    const recorded =
      error instanceof LeaseLost
        ? undefined
        : await claim.lease
            .call(failJob, { category, detail, unanswered, retryInMs })
            .catch(ifLeaseLost);

    const ending = recorded?.outcome ?? 'lease_lost';
    const at = category === 'handler_error' ? stackFrames(error) : undefined;
    if (ending === 'lease_lost') log.warn({}, 'lease lost');
    else if (ending === 'given_up') log.error({ category, at }, 'job needs attention');
    else log.warn({ category, at, retryInMs }, 'attempt failed');
    return ending;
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

function ifLeaseLost(error: unknown): undefined {
  if (!(error instanceof LeaseLost)) throw error;
  return undefined;
}
