import { buffer } from 'node:stream/consumers';
import { BatchedLookup, Database, isUuid } from '@mailroom/database';
import {
  RECEIPT_OUTCOMES,
  SecretBox,
  deliveryRoutines,
  destinationRoutines,
  openSecrets,
  verifySignature,
} from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
import { Controller, HttpCode, Param, Post, Req } from '@nestjs/common';
import {
  ApiBody,
  ApiHeaders,
  ApiOkResponse,
  ApiOperation,
  ApiProperty,
  ApiSchema,
} from '@nestjs/swagger';
import { IsIn } from 'class-validator';
import type { Request } from 'express';
import { NeedsNoKey } from '../access/access';
import { BodyLimits } from '../http/body-limits';
import { Follows, IdPipe, validated } from '../http/input';
import { parseJsonObject } from '../http/json';
import { Problem } from '../http/problem';
import { atMost, bodyOf } from '../http/request-body';

const SIGNATURE_HEADERS = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];
const REFUSALS = {
  signature_missing: `Send the headers ${SIGNATURE_HEADERS.join(', ')}.`,
  signature_invalid: "The signature is not that of this body under the destination's secret.",
  signature_expired: 'webhook-timestamp must be in seconds, and within five minutes of now.',
};

@ApiSchema({ name: 'Receipt' })
class ReceiptBody {
  @ApiProperty({ format: 'uuid' })
  @Follows((id) => (isUuid(id) ? undefined : 'must be a UUID'), 'invalid_id')
  deliveryId!: string;

  @ApiProperty({ type: String, enum: RECEIPT_OUTCOMES })
  @IsIn(RECEIPT_OUTCOMES)
  outcome!: (typeof RECEIPT_OUTCOMES)[number];
}

@ApiSchema({ name: 'ReceiptAnswer' })
class ReceiptAnswerJson {
  @ApiProperty({ description: 'Its webhook-id was known, so nothing changed.' })
  duplicate!: boolean;
}

@Controller('v1/inbound')
@NeedsNoKey()
export class InboundController {
  // Anyone can name a destination, so these lookups must not take a connection each.
  private readonly destinations = new BatchedLookup(
    (ids) => this.database.call(destinationRoutines.findInbound, { ids }),
    ({ id }) => id,
  );

  constructor(
    private readonly database: Database,
    private readonly limits: BodyLimits,
    private readonly secrets: SecretBox,
    private readonly log: Log,
  ) {}

  @Post(':destinationId')
  @HttpCode(200)
  @ApiOperation({ summary: "Report a delivery's outcome, signed with its destination's secret" })
  @ApiHeaders(SIGNATURE_HEADERS.map((name) => ({ name, required: true })))
  @ApiBody({ type: ReceiptBody })
  @ApiOkResponse({ type: ReceiptAnswerJson, description: 'The receipt is stored.' })
  async acceptReceipt(
    @Param('destinationId', IdPipe) destinationId: string,
    @Req() request: Request,
  ): Promise<ReceiptAnswerJson> {
    const destination = await this.destinations.find(destinationId);
    if (destination === undefined) throw new Problem('not_found', 'There is no such webhook.');

    const body = await buffer(
      atMost(this.limits.jsonBytes, 'The body', bodyOf(request, this.limits)),
    );
    const secrets = openSecrets(this.secrets, destination, destinationId);
    const check = verifySignature(secrets, request.headers, body);
    if (check.outcome !== 'verified') throw new Problem(check.outcome, REFUSALS[check.outcome]);
    if (check.messageId.length > 255) {
      throw new Problem('invalid_request', 'webhook-id must have at most 255 characters.');
    }

    const given = validated(ReceiptBody, parseJsonObject(body.toString(), 'The body'), 'A receipt');
    const { workspaceId } = destination;
    const receipt = {
      workspaceId,
      destinationId,
      deliveryId: given.deliveryId,
      reported: given.outcome,
    };
    const { outcome } = await this.database.callOne(deliveryRoutines.acceptReceipt, {
      ...receipt,
      messageId: check.messageId,
    });
    if (outcome === 'not_found')
      throw new Problem('not_found', 'This destination has no such delivery.');
    this.log.info({ ...receipt, outcome }, 'receipt verified');
    return { duplicate: outcome === 'duplicate' };
  }
}
