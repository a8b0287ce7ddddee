import { EventEmitter } from 'node:events';
import { WakeSignal, HINT_GAP_MS } from '@mailroom/runtime';
import type { Queue, ReceivedMessage } from '@mailroom/storage';
import type { Intake } from './api';
import type { Scanner } from './scanner';

const POLL_MS = 1000;
const HIDE_SECONDS = 600;

/** Mailroom's queue and scan calls with no database. It shares the API's process, so needs no hints. */
export function startCeiling(queue: Queue, { concurrency, scan }: Scanner): Intake {
  const verdicts = new EventEmitter().setMaxListeners(0);
  const arrival = new WakeSignal(HINT_GAP_MS);
  const vacancy = new WakeSignal();
  const { signal } = new AbortController();
  let free = concurrency;

  async function work(message: ReceivedMessage): Promise<void> {
    free -= 1;
    verdicts.emit(message.body, await scan(message.body));
    free += 1;
    vacancy.ring();
    await message.delete();
  }

  async function consume(): Promise<void> {
    for (;;) {
      const room = free;
      const messages = room === 0 ? [] : await queue.receive(room, HIDE_SECONDS);
      for (const message of messages) void work(message);
      if (room === 0) await vacancy.wait(POLL_MS, signal);
      else if (messages.length < room) await arrival.wait(POLL_MS, signal);
    }
  }

  void consume();
  return { verdicts, enqueue: ([id]) => queue.send(id).then(arrival.ring) };
}
