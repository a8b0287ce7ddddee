import { randomUUID } from 'node:crypto';
import type { Database } from '@mailroom/database';
import {
  DependencyUnavailable,
  WakeSignal,
  HINT_GAP_MS,
  HINT_RECHECK_MS,
  describeError,
  untilTick,
  type Counter,
  type ProcessContext,
} from '@mailroom/runtime';
import { poisonQueueName, type Storage } from '@mailroom/storage';
import type { Message } from './message';
import { claimOutbox, finalizeOutbox, renewOutboxClaim, type OutboxRow } from './routines';

const ROWS_PER_KIND = 32;
// Longer than one storage call can take, so a live dispatcher does not lose a claim mid-send.
const CLAIM_SECONDS = 10;

interface DispatcherContext extends ProcessContext {
  database: Database;
  storage: Storage;
}

interface SendResult {
  eventId: string;
  error: string | null;
}

/** Carries outbox rows to their queues. Every doubt ends in a duplicate, never in a lost row. */
export class Dispatcher {
  private readonly graceSeconds: number;
  private readonly sendsAtOnce: number;
  private readonly sends: Counter<'kind' | 'result'>;
  /** The queue of the last send, if that failed. */
  private failedQueue: string | undefined;

  constructor(private readonly context: DispatcherContext) {
    const { settings, metrics } = context;
    this.graceSeconds = settings.integer('RECONCILE_GRACE_SECONDS', {
      default: 60,
      min: 1,
      max: 86_400,
    });
    this.sendsAtOnce = settings.integer('DISPATCH_CONCURRENCY', { default: 16, min: 1, max: 256 });
    this.sends = metrics.counter('outbox_sends_total', 'Queue sends, by result.', [
      'kind',
      'result',
    ]);
  }

  /** Runs until `stopping` aborts, and finishes the batch in hand first. */
  async run(stopping: AbortSignal): Promise<void> {
    const { database, health } = this.context;
    const wakeSignal = new WakeSignal(HINT_GAP_MS, HINT_RECHECK_MS);
    const { pollMs } = database.onHint('mailroom_outbox', wakeSignal.ring);

    while (!stopping.aborted) {
      try {
        const claimed = await this.dispatchDue();
        if (claimed >= ROWS_PER_KIND) continue;
        if (claimed === 0) await this.probeFailedQueue();
      } catch (error) {
        if (!(error instanceof DependencyUnavailable)) throw error;
        health.markDown(error.dependency, error);
      }
      await wakeSignal.wait(untilTick(pollMs), stopping);
    }
  }

  /** Claims one batch and sends it, with no transaction open meanwhile. Returns its size. */
  async dispatchDue(): Promise<number> {
    const token = randomUUID();
    const batch = await this.context.database.call(claimOutbox, {
      token,
      limit: ROWS_PER_KIND,
      claimSeconds: CLAIM_SECONDS,
    });

    for (let start = 0; start < batch.length; start += this.sendsAtOnce) {
      const group = batch.slice(start, start + this.sendsAtOnce);
      // The first group's claim is as fresh as a renewal. Later groups have waited.
      const rows = start === 0 ? group : await this.stillClaimed(token, group);
      await this.finalize(token, rows, await Promise.all(rows.map((row) => this.send(row))));
    }
    return batch.length;
  }

  // A worker may have taken the job whose send failed, and then no send would show that storage is back.
  private async probeFailedQueue(): Promise<void> {
    if (this.failedQueue === undefined) return;
    const { storage, health } = this.context;
    try {
      await storage.queue(this.failedQueue).probe();
      this.failedQueue = undefined;
      health.markUp('storage');
    } catch (error) {
      health.markDown('storage', error);
    }
  }

  private async stillClaimed(token: string, rows: OutboxRow[]): Promise<OutboxRow[]> {
    const held = await this.context.database.call(renewOutboxClaim, {
      token,
      eventIds: rows.map(({ eventId }) => eventId),
      claimSeconds: CLAIM_SECONDS,
    });
    return rows.filter((row) => held.some(({ eventId }) => eventId === row.eventId));
  }

  private async send(row: OutboxRow): Promise<SendResult> {
    const { storage, health, log, tracer } = this.context;
    const { eventId, eventType, workspaceId, jobId, kind, correlationId } = row;
    const message: Message = { v: 1, eventId, eventType, workspaceId, backgroundJobId: jobId };
    const isAlert = row.purpose === 'needs_attention';
    const queue = isAlert ? poisonQueueName(row.queue) : row.queue;
    const fields = { correlationId, jobId, kind, eventType };
    const span = tracer?.start({
      kind: 'producer',
      name: `send ${kind}`,
      correlationId,
      attributes: { 'mailroom.job.id': jobId, 'mailroom.event.type': eventType },
    });
    try {
      await storage.queue(queue).send(JSON.stringify(message), { keep: isAlert });
      this.failedQueue = undefined;
      health.markUp('storage');
      log.info(fields, 'message sent');
      this.sends.inc({ kind, result: 'sent' });
      span?.end();
      return { eventId, error: null };
    } catch (error) {
      this.failedQueue = queue;
      health.markDown('storage', error);
      log.warn({ ...fields, error }, 'message not sent');
      this.sends.inc({ kind, result: 'failed' });
      span?.end({ failure: 'storage_unavailable' });
      return { eventId, error: describeError(error) };
    }
  }

  private async finalize(token: string, rows: OutboxRow[], results: SendResult[]): Promise<void> {
    const { database, log } = this.context;
    const { graceSeconds } = this;
    const recorded = await database.call(finalizeOutbox, { token, results, graceSeconds });
    for (const { eventId, correlationId, jobId } of rows) {
      if (recorded.some((row) => row.eventId === eventId)) continue;
      // Usually a worker was quicker than this call. At worst the row is sent once more.
      log.debug({ correlationId, jobId }, 'send not recorded: the claim had passed on');
    }
  }
}
