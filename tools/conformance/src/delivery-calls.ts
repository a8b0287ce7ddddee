import { randomUUID } from 'node:crypto';
import {
  checkRoutines,
  deliveryRoutines,
  findDelivery,
  type DeliverySummary,
} from '@mailroom/deliveries';
import type { LeaseKey } from '@mailroom/lease';
import {
  DELIVERY_WORKER,
  plantDelivery,
  plantWebhook,
  type PlantedDelivery,
  type TestSystem,
  type Uploaded,
} from '@mailroom/testing';
import type { Routine } from '@mailroom/database';
import { RoutineCalls } from './routine-calls';

type Answer = Record<string, unknown> | undefined;

/** The calls that the API and the worker make about deliveries, with no request ever sent. */
export class DeliveryCalls {
  private readonly calls: RoutineCalls;

  constructor(private readonly system: TestSystem) {
    this.calls = new RoutineCalls(system);
  }

  async as(app: string, routine: Routine, values: object): Promise<Answer> {
    const database = await this.system.as(app);
    return (await database.call(routine, { correlationId: randomUUID(), ...values }))[0];
  }

  worker(routine: Routine, values: object = {}): Promise<Answer> {
    return this.as(DELIVERY_WORKER.app, routine, values);
  }

  /** The API's call, and its outcome. */
  async ask(routine: Routine, values: object): Promise<unknown> {
    return (await this.as('api', routine, values))?.outcome;
  }

  async pending(idempotent = false, given?: Uploaded): Promise<PlantedDelivery> {
    const upload = given ?? (await this.system.upload());
    const { destinationId } = await plantWebhook(this.system, upload.workspaceId, { idempotent });
    return plantDelivery(this.system, upload, destinationId);
  }

  async claim(jobId: string): Promise<{ outcome: string; lease: LeaseKey }> {
    const job = await this.system.tables.row('job', { id: jobId });
    const claim = await this.calls.claim(jobId, { kind: String(job.kind) }, DELIVERY_WORKER.app);
    const lease = { workspaceId: String(job.workspace_id), jobId, token: String(claim.leaseToken) };
    return { outcome: claim.outcome, lease };
  }

  /** An attempt, up to the moment at which its request would leave. */
  async begin({ jobId }: PlantedDelivery): Promise<LeaseKey> {
    const { lease } = await this.claim(jobId);
    await this.worker(deliveryRoutines.begin, { ...lease, revision: 1 });
    return lease;
  }

  fail(lease: LeaseKey, retryInMs: number | null = 0): Promise<string> {
    return this.calls.fail(lease, { retryInMs }, DELIVERY_WORKER.app);
  }

  async unknown(upload?: Uploaded): Promise<PlantedDelivery> {
    const delivery = await this.pending(false, upload);
    await this.fail(await this.begin(delivery));
    return delivery;
  }

  receipt(delivery: PlantedDelivery, reported: string, messageId = 'msg_1'): Promise<unknown> {
    return this.ask(deliveryRoutines.acceptReceipt, { ...delivery, reported, messageId });
  }

  /** Leaves a row in every table of deliveries. */
  async fillTables(upload?: Uploaded): Promise<PlantedDelivery> {
    const delivery = await this.unknown(upload);
    await this.ask(checkRoutines.request, delivery);
    await this.receipt(delivery, 'delivered');
    return delivery;
  }

  async read({ workspaceId, deliveryId }: PlantedDelivery): Promise<DeliverySummary | null> {
    return findDelivery(await this.system.as('api'), workspaceId, deliveryId);
  }
}
