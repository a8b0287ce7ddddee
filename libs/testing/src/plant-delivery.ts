import { randomUUID } from 'node:crypto';
import { defineRoutine } from '@mailroom/database';
import { SecretBox, destinationRoutines, newSecret } from '@mailroom/deliveries';
import type { TestSystem, Uploaded } from './test-system';

/** The part of automation-worker that delivers, with no rules. */
export const DELIVERY_WORKER = {
  app: 'delivery-worker',
  roles: ['mailroom_deliverer'],
  keys: ['SECRET_ENCRYPTION_KEYS'],
  kinds: [
    {
      kind: 'delivery',
      schedule: { attempts: 92, longestWaitSeconds: 3600 },
      onAbandon: 'abandon_delivery',
      onRetry: 'retry_delivery',
    },
    {
      kind: 'delivery-check',
      maxAttempts: 1,
      maxRunning: 1,
      onAbandon: 'abandon_delivery_check',
      onRetry: 'retry_delivery_check',
    },
  ],
};

const enqueueDelivery = defineRoutine(
  'enqueue_delivery',
  {
    workspaceId: 'uuid',
    deliveryId: 'uuid',
    destinationId: 'uuid',
    documentId: 'uuid',
    versionId: 'uuid?',
    eventType: 'text',
    body: 'text',
    correlationId: 'uuid',
  } as const,
  {},
);

export interface PlantedDelivery extends Uploaded {
  deliveryId: string;
  destinationId: string;
  body: string;
}

/** A webhook, made with the API's own credentials. */
export async function plantWebhook(
  system: TestSystem,
  workspaceId: string,
  { url = 'http://127.0.0.1/never-called', idempotent = false } = {},
): Promise<{ destinationId: string; secret: string }> {
  const id = randomUUID();
  const secret = newSecret();
  const api = await system.as('api');
  await api.call(destinationRoutines.create, {
    workspaceId,
    id,
    name: 'Test',
    url,
    checkUrl: `${url}?from=test`,
    idempotent,
    type: 'webhook',
    approved: true,
    sealedSecret: new SecretBox(system.settings('api')).seal(secret, id),
  });
  return { destinationId: id, secret };
}

/** What a rule's deliver step commits. `jobId` is the delivery's job. */
export async function plantDelivery(
  { owner, tables }: TestSystem,
  { workspaceId, documentId }: Omit<Uploaded, 'jobId'>,
  destinationId: string,
): Promise<PlantedDelivery> {
  const deliveryId = randomUUID();
  const type = 'document_version.clean';
  const body = JSON.stringify({ type, data: { documentId, name: 'Résumé 秘密.pdf' } });
  const values = [workspaceId, deliveryId, destinationId, documentId, null, type, body];
  await owner.transaction(async (query) => {
    await owner.dialect.enterWorkspace(query, workspaceId);
    // An inner routine relies on its caller's path.
    if (owner.dialect.name === 'postgres') await query('SET LOCAL search_path = mailroom');
    await query(owner.dialect.callStatement(enqueueDelivery), [...values, randomUUID()]);
  });
  const { job_id: jobId } = await tables.row('delivery', { id: deliveryId });
  return { workspaceId, documentId, deliveryId, destinationId, body, jobId: String(jobId) };
}
