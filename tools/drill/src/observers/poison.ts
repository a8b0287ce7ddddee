import type { Stack } from '../stack/stack';

/** The body of every message on the poison queues. They stay hidden for the rest of the drill. */
export async function takePoisonBodies(stack: Stack): Promise<string[]> {
  const bodies: string[] = [];
  for (const queue of stack.kinds.map((kind) => stack.queue(`${kind}-poison`))) {
    for (;;) {
      const batch = await queue.receiveMessages({ numberOfMessages: 32, visibilityTimeout: 3600 });
      if (batch.receivedMessageItems.length === 0) break;
      bodies.push(...batch.receivedMessageItems.map((item) => item.messageText));
    }
  }
  return bodies;
}
