import {
  AddressRefused,
  DestinationClient,
  NoAnswer,
  SecretBox,
  SecretUnreadable,
  deliveryRoutines,
  readAnswer,
  signatureHeaders,
  type Answer,
} from '@mailroom/deliveries';
import type { RowOf } from '@mailroom/database';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';

type OpenDelivery = RowOf<typeof deliveryRoutines.open.columns>;

/** Sends once. Whether a failure leads to another attempt is for SQL to say. */
@JobHandler('delivery')
export class Deliver implements Handler<number | null> {
  constructor(
    private readonly client: DestinationClient,
    private readonly secrets: SecretBox,
  ) {}

  async run(job: Job): Promise<number | null> {
    const delivery = await job.lease.call(deliveryRoutines.open, {});
    if (delivery === undefined) return null;
    if (delivery.refusal !== null) throw new JobFailure(delivery.refusal, { permanent: true });

    const answer = await this.send(job, delivery).catch(nameFailure);
    const { status: responseStatus } = answer;
    job.log.info({ deliveryId: delivery.id, responseStatus }, 'destination answered');
    const reading = readAnswer(answer);
    if (reading === undefined) return responseStatus;

    const { category, refused, permanent, retryAfterMs } = reading;
    await job.lease.call(deliveryRoutines.noteAnswer, { responseStatus, refused });
    throw new JobFailure(category, { permanent, retryAfterMs, detail: `HTTP ${responseStatus}` });
  }

  async commit({ lease }: Job, responseStatus: number | null): Promise<boolean> {
    return (await lease.call(deliveryRoutines.finish, { responseStatus }))?.held ?? false;
  }

  private async send({ lease, signal }: Job, delivery: OpenDelivery): Promise<Answer> {
    const { id, body, revision } = delivery;
    const secret = this.secrets.open(delivery.sealedSecret, delivery.destinationId);
    return this.client.call({
      url: new URL(delivery.url),
      headers: { 'content-type': 'application/json', ...signatureHeaders(secret, id, body) },
      body,
      signal,
      // Only once connected, so that a destination that is merely down leaves nothing in doubt.
      beforeSending: async () => {
        const mark = await lease.call(deliveryRoutines.begin, { revision });
        if (mark?.begun !== true) throw new JobFailure('destination_changed');
        signal.throwIfAborted();
      },
    });
  }
}

function nameFailure(error: unknown): never {
  if (error instanceof AddressRefused) {
    throw new JobFailure('address_refused', { permanent: true, detail: error.message });
  }
  if (error instanceof NoAnswer) {
    const category = error.mayHaveArrived ? 'no_answer' : 'destination_unreachable';
    throw new JobFailure(category, { detail: error.message });
  }
  // Not permanent: a new key may reach the API a moment before it reaches this worker.
  if (error instanceof SecretUnreadable)
    throw new JobFailure('secret_unreadable', { detail: error.message });
  throw error;
}
