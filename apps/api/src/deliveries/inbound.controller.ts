import { Database } from '@mailroom/database';
import { RECEIPT_OUTCOMES, deliveryRoutines } from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { ApiHeaders, ApiOkResponse, ApiProperty, ApiSchema } from '@nestjs/swagger';
import { IsIn } from 'class-validator';
import { OpenTo, Signer } from '../access/access';
import { IdPipe, IsId } from '../http/input';
import { Problem } from '../http/problem';
import { SIGNATURE_HEADERS, type SignedMessage } from './signature-verifier';

@ApiSchema({ name: 'Receipt' })
class ReceiptBody {
  @ApiProperty({ format: 'uuid' })
  @IsId()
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
export class InboundController {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  @Post(':destinationId')
  @OpenTo('signature holder', "Report a delivery's outcome, signed with its destination's secret")
  @HttpCode(200)
  @ApiHeaders(SIGNATURE_HEADERS.map((name) => ({ name, required: true })))
  @ApiOkResponse({ type: ReceiptAnswerJson, description: 'The receipt is stored.' })
  async acceptReceipt(
    @Param('destinationId', IdPipe) destinationId: string,
    @Signer() { workspaceId, messageId }: SignedMessage,
    @Body() given: ReceiptBody,
  ): Promise<ReceiptAnswerJson> {
    const receipt = {
      workspaceId,
      destinationId,
      deliveryId: given.deliveryId,
      reported: given.outcome,
    };
    const { outcome } = await this.database.callOne(deliveryRoutines.acceptReceipt, {
      ...receipt,
      messageId,
    });
    if (outcome === 'not_found')
      throw new Problem('not_found', 'This destination has no such delivery.');
    this.log.info({ ...receipt, outcome }, 'receipt verified');
    return { duplicate: outcome === 'duplicate' };
  }
}
