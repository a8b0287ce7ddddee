import { queueChannel } from '@mailroom/outbox';
import {
  DependencyUnavailable,
  HINT_GAP_MS,
  WakeSignal,
  backoffMs,
  pause,
} from '@mailroom/runtime';
import { queueName } from '@mailroom/storage';
import { QueuePace } from './queue-pace';
import { WakeUp } from './wake-up';
import type { Kind, WorkerContext } from './worker-context';

const RECEIVE_BACKOFF = { firstMs: 250, capMs: 3000 };
// Messages that need no slot still need a connection each, which leases must not wait for.
const CHECKED_AT_ONCE = 4;

/** Receives one kind's messages until the worker stops. `vacancy` rings when a slot comes free. */
export async function consumeQueue(
  context: WorkerContext,
  kind: Kind,
  vacancy: WakeSignal,
): Promise<void> {
  const { database, storage, slots, share, outages, settings, stopping, log, track } = context;
  const queue = storage.queue(queueName(kind.kind));
  const arrival = new WakeSignal(HINT_GAP_MS);
  const pace = new QueuePace(settings.directClaims);
  const { pollMs } = database.onHint(queueChannel(kind.kind), () => {
    pace.noteHint();
    arrival.ring();
  });

  for (let failures = 0; ;) {
    await outages.allClear();
    if (stopping.aborted) return;

    const free = share.openSlots(slots.free);
    const onlyChecks = settings.directClaims && free === 0;
    const room = onlyChecks ? CHECKED_AT_ONCE : Math.min(free, queue.mostPerReceive);
    if (room === 0) {
      await vacancy.wait(pollMs, stopping);
      continue;
    }
    try {
      const messages = await queue.receive(room, settings.leaseSeconds);
      const handled = messages.map((message) => new WakeUp(context, kind, message).handle());
      handled.forEach(track);
      if (onlyChecks) await Promise.race([Promise.allSettled(handled), pause(pollMs, stopping)]);
      failures = 0;
      const waitMs = pace.waitAfter(messages.length, pollMs);
      if (messages.length < room) await arrival.wait(waitMs, stopping);
    } catch (error) {
      if (!(error instanceof DependencyUnavailable)) throw error;
      failures += 1;
      // Blobs may be down with it. If they are not, direct claims go on without the queue.
      if (failures === 1 || !settings.directClaims) {
        log.warn({ kind: kind.kind, error }, 'cannot receive');
        outages.suspect();
      }
      await pause(backoffMs(failures, RECEIVE_BACKOFF), stopping);
    }
  }
}
