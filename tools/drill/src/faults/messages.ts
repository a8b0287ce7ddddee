import { randomUUID } from 'node:crypto';
import type { Scene } from '../scene';
import { within } from '../waiting';
import type { Fault } from './fault';
import { AT_MOST, PATIENCE_MS, whileScannersSleep } from './sleeping-scanners';

export const MESSAGE_FAULTS: Fault[] = [
  onWaitingMessages('messages-duplicated', (scene, bodies) => send(scene, [...bodies, ...bodies])),
  onWaitingMessages('messages-reordered', async (scene) => {
    const bodies = await take(scene);
    return (await send(scene, bodies.reverse())) && bodies.length > 1;
  }),
  onWaitingMessages('messages-forged', (scene, [body = '']) => send(scene, forgeries(scene, body))),
  onWaitingMessages('messages-dropped', async (scene) => (await take(scene)).length > 0),
  onWaitingMessages('queues-emptied', async ({ stack }) => {
    for (const kind of stack.kinds) await stack.queue(kind).clearMessages();
    return true;
  }),
];

/** Keeps the scan-workers asleep until messages are waiting, and tampers with those. */
function onWaitingMessages(
  sort: string,
  tamper: (scene: Scene, bodies: string[]) => Promise<boolean>,
): Fault {
  return {
    sort,
    lane: 'storage',
    atMost: AT_MOST,
    inject(scene) {
      let bodies: string[] = [];
      const areWaiting = async (): Promise<boolean> => {
        const peeked = await scene.stack.queue('scan').peekMessages({ numberOfMessages: 4 });
        bodies = peeked.peekedMessageItems.map(({ messageText }) => messageText);
        return bodies.length > 1;
      };
      return whileScannersSleep(
        scene.stack,
        async () => (await within(PATIENCE_MS, areWaiting, 100)) && tamper(scene, bodies),
      );
    },
  };
}

async function take({ stack }: Scene): Promise<string[]> {
  const queue = stack.queue('scan');
  const { receivedMessageItems: taken } = await queue.receiveMessages({ numberOfMessages: 8 });
  for (const { messageId, popReceipt } of taken) await queue.deleteMessage(messageId, popReceipt);
  return taken.map(({ messageText }) => messageText);
}

/** It has taken effect once a worker has been handed one of them. */
async function send({ stack, history }: Scene, bodies: string[]): Promise<boolean> {
  const ids: string[] = [];
  for (const body of bodies) ids.push((await stack.queue('scan').sendMessage(body)).messageId);
  const isReceived = (): boolean => {
    for (const { taps } of stack.scanners) taps.queues.release();
    return ids.some((id) => id in history.messages);
  };
  return within(PATIENCE_MS, isReceived);
}

function forgeries({ stack }: Scene, body: string): string[] {
  // What waits may itself be an earlier forgery.
  const genuine = body.startsWith('{') ? (JSON.parse(body) as { workspaceId?: string }) : {};
  const changes = [
    { backgroundJobId: randomUUID() },
    { eventId: randomUUID() },
    { workspaceId: stack.workspaces.find(({ id }) => id !== genuine.workspaceId)?.id },
    { eventType: 'document_version.clean' },
    { securityStatus: 'clean', status: 'succeeded' },
  ];
  const altered = changes.map((change) => JSON.stringify({ ...genuine, ...change }));
  return [...altered, `not JSON ${randomUUID()}`];
}
