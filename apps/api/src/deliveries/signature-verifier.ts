import { BatchedLookup, Database } from '@mailroom/database';
import { SecretBox, destinationRoutines, openSecrets, verifySignature } from '@mailroom/deliveries';
import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { BodyLimits } from '../http/body-limits';
import { IdPipe } from '../http/input';
import { readRawJson } from '../http/json';
import { Problem } from '../http/problem';

export const SIGNATURE_HEADERS = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];
const REFUSALS = {
  signature_missing: `Send the headers ${SIGNATURE_HEADERS.join(', ')}.`,
  signature_invalid: "The signature is not that of this body under the destination's secret.",
  signature_expired: 'webhook-timestamp must be in seconds, and within five minutes of now.',
};

export interface SignedMessage {
  workspaceId: string;
  messageId: string;
}

/** Checks that a body is signed with the secret of the path's `destinationId`. */
@Injectable()
export class SignatureVerifier {
  // Anyone can name a destination, so these lookups must not take a connection each.
  private readonly destinations = new BatchedLookup(
    (ids) => this.database.call(destinationRoutines.findInbound, { ids }),
    ({ id }) => id,
  );

  constructor(
    private readonly database: Database,
    private readonly limits: BodyLimits,
    private readonly secrets: SecretBox,
  ) {}

  async verify(request: Request): Promise<SignedMessage> {
    const id = IdPipe.transform(String(request.params.destinationId), { type: 'param' });
    const destination = await this.destinations.find(id);
    if (destination === undefined) throw new Problem('not_found', 'There is no such webhook.');

    const body = await readRawJson(request, this.limits);
    const secrets = openSecrets(this.secrets, destination, id);
    const check = verifySignature(secrets, request.headers, body);
    if (check.outcome !== 'verified') throw new Problem(check.outcome, REFUSALS[check.outcome]);
    if (check.messageId.length > 255) {
      throw new Problem('invalid_request', 'webhook-id must have at most 255 characters.');
    }
    return { workspaceId: destination.workspaceId, messageId: check.messageId };
  }
}
