import {
  AddressRefused,
  DestinationClient,
  NoAnswer,
  SecretBox,
  checkRoutines,
  openSecrets,
  readObservation,
  signatureHeaders,
  type Observation,
} from '@mailroom/deliveries';
import { JobHandler, type Handler, type Job } from '@mailroom/worker';

/** One read of a destination. It says what it saw, and settles nothing. */
@JobHandler('delivery-check')
export class CheckDelivery implements Handler<Observation> {
  constructor(
    private readonly client: DestinationClient,
    private readonly secrets: SecretBox,
  ) {}

  async run({ lease, signal, log }: Job): Promise<Observation> {
    const check = await lease.call(checkRoutines.open, {});
    if (check === undefined) return 'destination_changed';

    const url = new URL(check.checkUrl);
    // Appended as text, since searchParams would respell the query that the URL came with.
    url.search += `${url.search ? '&' : ''}deliveryId=${check.id}`;
    const secrets = openSecrets(this.secrets, check, check.destinationId);
    const observation = await this.client
      .call({ url, headers: signatureHeaders(secrets, check.id, ''), signal })
      .then((answer) => readObservation(answer, check.id), unavailable);
    log.info({ deliveryId: check.id, observation }, 'delivery checked');
    return observation;
  }

  async commit({ lease }: Job, observation: Observation): Promise<boolean> {
    return (await lease.call(checkRoutines.record, { observation }))?.held ?? false;
  }
}

function unavailable(error: unknown): Observation {
  if (error instanceof NoAnswer || error instanceof AddressRefused) return 'unavailable';
  throw error;
}
