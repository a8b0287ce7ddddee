import type { ServerResponse } from 'node:http';
import { Receiver } from '@mailroom/testing/receiver';
import { indexBy, type Breach } from '../checker/history';
import type { Scene } from '../scene';
import type { Workload } from './workload';

/** Which requests, by count, find the worker killed between their arrival and their answer. */
const isFatal = (count: number): boolean => count % 200 === 5 || count % 200 === 6;

interface Delivery {
  id: string;
  status: string;
  idempotent: boolean;
}

/** Each clean version goes to two unreliable receivers, of which only one is idempotent. */
export function deliveries(): Workload {
  let receiver: Receiver | undefined;
  return {
    settings: { DESTINATION_ALLOWED_HOSTS: '127.0.0.1' },

    async prepare(scene) {
      let count = 0;
      receiver = await Receiver.start((response) => misbehave(scene, response, ++count));
      for (const { id } of scene.stack.workspaces) await addRule(scene, id, receiver.url);
    },

    async check({ stack }) {
      const requests = receiver?.requests ?? [];
      const arrivalsOf = indexBy(requests, ({ headers }) => String(headers['webhook-id']));
      const breaches: Breach[] = [];
      const add = (promise: Breach['promise'], rule: string, subject: string): number =>
        breaches.push({ promise, rule, subject });

      // By the receiver's own record, which outlives a deleted document's rows.
      for (const id of new Set(requests.map(({ headers }) => String(headers['webhook-id'])))) {
        const [first, ...again] = arrivalsOf(id);
        if (first?.path === '/once' && again.length > 0) {
          add(3, 'a receiver that is not idempotent saw a delivery twice', id);
        }
        if (again.some(({ body }) => body !== first?.body)) add(3, "a delivery's body changed", id);
      }

      const stored = await stack.sql<Delivery>(`SELECT d.id, d.status, t.idempotent
        FROM mailroom.delivery d JOIN mailroom.destination t ON t.id = d.destination_id`);
      for (const { id, status, idempotent } of stored) {
        const arrived = arrivalsOf(id).length > 0;
        if (status === 'pending') add(1, 'a delivery was left pending', id);
        if (status === 'delivered' && !arrived) add(1, 'a delivery never arrived', id);
        if (status === 'failed' && arrived && !idempotent)
          add(3, 'a delivery that arrived is called failed', id);
      }
      if (stored.length > 0 && requests.length === 0) add(1, 'no delivery arrived', 'the receiver');
      return breaches;
    },

    close: async () => receiver?.close(),
  };
}

/** It never refuses a request, so nothing excuses a second one to `/once`. */
async function misbehave({ stack }: Scene, response: ServerResponse, count: number): Promise<void> {
  if (isFatal(count)) await stack.mortals('automation-worker')[0]?.kill();
  if (count % 7 === 0) response.destroy();
  else response.writeHead(count % 11 === 0 ? 500 : 204).end();
}

async function addRule({ api }: Scene, workspaceId: string, url: string): Promise<void> {
  const steps = [];
  for (const [name, idempotent] of Object.entries({ once: false, again: true })) {
    const webhook = { name, type: 'webhook', url: `${url}/${name}`, idempotent };
    steps.push({
      type: 'deliver',
      destinationId: await api.create(workspaceId, '/destinations', webhook),
    });
  }
  await api.create(workspaceId, '/automations', {
    name: 'Drill: deliver',
    trigger: 'document_version.clean',
    steps,
  });
}
