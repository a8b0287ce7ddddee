import {
  AddressRefused,
  DestinationClient,
  NoAnswer,
  SecretBox,
  SecretUnreadable,
  asksTooMuch,
  deliveryRoutines,
  openSecrets,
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
    const delivery = await openDelivery(job.lease);
    if (delivery === undefined) return null;

    const answer = await this.send(job, delivery).catch(nameFailure);
    const { status: responseStatus } = answer;
    job.log.info({ deliveryId: delivery.id, responseStatus }, 'destination answered');
    const reading = readAnswer(answer);
    if (reading === undefined) return responseStatus;

    const { category, refused, retryAfterMs } = reading;
    const permanent = reading.permanent || asksTooMuch(reading, delivery.jobAgeSeconds);
    await job.lease.call(deliveryRoutines.noteAnswer, { responseStatus, refused });
    throw new JobFailure(category, { permanent, retryAfterMs, detail: `HTTP ${responseStatus}` });
  }

  async commit({ lease }: Job, responseStatus: number | null): Promise<boolean> {
    return (await lease.call(deliveryRoutines.finish, { responseStatus }))?.held ?? false;
  }

  private async send({ lease, signal }: Job, delivery: OpenDelivery): Promise<Answer> {
    const { id, body, revision } = delivery;
    const secrets = openSecrets(this.secrets, delivery, delivery.destinationId);
    let isMarked = false;
    const calling = this.client.call({
      url: new URL(delivery.url),
      headers: { 'content-type': 'application/json', ...signatureHeaders(secrets, id, body) },
      body,
      signal,
      // Only once connected, so that a destination that is merely down leaves nothing in doubt.
      beforeSending: async () => {
        const mark = await lease.call(deliveryRoutines.begin, { revision });
        if (mark?.begun !== true) {
          // If it was barred while it connected, this ends it with the reason.
          await openDelivery(lease);
          throw new JobFailure('destination_changed');
        }
        isMarked = true;
        signal.throwIfAborted();
      },
    });
    return calling.catch(async (error: unknown) => {
      // The connection closed while the mark was being made, so there is nothing to doubt.
      if (isMarked && error instanceof NoAnswer && error.reason !== 'no_answer') {
        await lease.call(deliveryRoutines.noteAnswer, { responseStatus: null, refused: true });
      }
      throw error;
    });
  }
}

/** Undefined once it is settled. One that must not be sent fails for good. */
async function openDelivery(lease: Job['lease']): Promise<OpenDelivery | undefined> {
  const delivery = await lease.call(deliveryRoutines.open, {});
  if (delivery?.refusal) throw new JobFailure(delivery.refusal, { permanent: true });
  return delivery;
}

function nameFailure(error: unknown): never {
  if (error instanceof AddressRefused) {
    throw new JobFailure('address_refused', { permanent: true, detail: error.message });
  }
  if (error instanceof NoAnswer) throw new JobFailure(error.reason, { detail: error.message });
  // Not permanent: a new key may reach the API a moment before it reaches this worker.
  if (error instanceof SecretUnreadable)
    throw new JobFailure('secret_unreadable', { detail: error.message });
  throw error;
}
