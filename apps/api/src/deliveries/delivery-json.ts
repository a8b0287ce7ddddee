import {
  CHECK_REFUSALS,
  DELIVERY_STATUSES,
  OBSERVATIONS,
  shownBody,
  type DeliveryProgress,
  type DeliverySummary,
} from '@mailroom/deliveries';
import { accountOfDelivery } from '@mailroom/job-truth';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { ID, TEXT_OR_NULL, TIME_OR_NULL } from '../http/schemas';

@ApiSchema({ name: 'BackgroundCheck' })
class BackgroundCheckJson {
  @ApiProperty() enabled!: boolean;
  @ApiProperty({ type: 'integer', maximum: 3 }) checksLeft!: number;
  @ApiProperty(TIME_OR_NULL) dueAt!: Date | null;
}

@ApiSchema({ name: 'DeliveryCheck' })
class CheckJson {
  @ApiProperty({
    ...TEXT_OR_NULL,
    enum: OBSERVATIONS,
    description: 'What the last check saw. It settles nothing.',
  })
  observation!: string | null;
  @ApiProperty(TIME_OR_NULL) observedAt!: Date | null;
  @ApiProperty({ ...TEXT_OR_NULL, ...ID, description: 'The check that is under way.' }) jobId!:
    string | null;
  @ApiProperty(TIME_OR_NULL) cooldownUntil!: Date | null;
  @ApiProperty({ ...TEXT_OR_NULL, enum: CHECK_REFUSALS, description: 'Why it cannot be checked.' })
  refusal!: string | null;
  @ApiProperty() background!: BackgroundCheckJson;
}

@ApiSchema({ name: 'DeliveryAccount' })
class AccountJson {
  @ApiProperty({ example: 'The delivery failed: its destination refused it (HTTP 400).' })
  summary!: string;
  @ApiProperty() nextStep!: string;
}

@ApiSchema({ name: 'DeliveryProgress' })
export class DeliveryProgressJson {
  @ApiProperty({ enum: DELIVERY_STATUSES }) status!: string;
  @ApiProperty({ ...TIME_OR_NULL, description: 'When it is due, while it waits.' })
  nextAttemptAt!: Date | null;
  @ApiProperty({ description: "In the words of its job's diagnosis." }) account!: AccountJson;
}

@ApiSchema({ name: 'Delivery' })
export class DeliveryJson extends DeliveryProgressJson {
  @ApiProperty({ ...ID, description: 'Also its `webhook-id`.' }) id!: string;
  @ApiProperty({ example: 'document_version.clean' }) type!: string;
  @ApiProperty({ ...TEXT_OR_NULL, description: 'Why its job was given up.' }) reason!:
    string | null;
  @ApiProperty({ ...TEXT_OR_NULL, enum: ['worker', 'receipt', 'admin'] }) settledBy!: string | null;
  @ApiProperty({ type: 'integer', description: 'Of its newest job.' }) attempts!: number;
  @ApiProperty({ type: 'integer', nullable: true, description: 'The answer to the last request.' })
  responseStatus!: number | null;
  @ApiProperty(ID) destinationId!: string;
  @ApiProperty(ID) documentId!: string;
  @ApiProperty({ ...TEXT_OR_NULL, ...ID }) versionId!: string | null;
  @ApiProperty(ID) jobId!: string;
  @ApiProperty(ID) correlationId!: string;
  @ApiProperty({ type: 'object', additionalProperties: true }) body!: object;
  @ApiProperty() check!: CheckJson;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() updatedAt!: Date;
}

export function progressJson(delivery: DeliveryProgress): DeliveryProgressJson {
  const { status, nextAttemptAt } = delivery;
  return { status, nextAttemptAt, account: accountOfDelivery(delivery) };
}

export function deliveryJson(delivery: DeliverySummary): DeliveryJson {
  return {
    id: delivery.id,
    type: delivery.eventType,
    status: delivery.status,
    reason: delivery.reason,
    settledBy: delivery.settledBy,
    attempts: delivery.attempts,
    nextAttemptAt: delivery.nextAttemptAt,
    account: accountOfDelivery(delivery),
    responseStatus: delivery.responseStatus,
    destinationId: delivery.destinationId,
    documentId: delivery.documentId,
    versionId: delivery.versionId,
    jobId: delivery.jobId,
    correlationId: delivery.correlationId,
    body: shownBody(delivery),
    check: checkJson(delivery),
    createdAt: delivery.createdAt,
    updatedAt: delivery.updatedAt,
  };
}

function checkJson(delivery: DeliverySummary): CheckJson {
  const {
    observation,
    observedAt,
    checkJobId: jobId,
    cooldownUntil,
    checkRefusal: refusal,
  } = delivery;
  const { inBackground: enabled, backgroundChecksLeft: checksLeft, backgroundDueAt } = delivery;
  const background = { enabled, checksLeft, dueAt: enabled ? backgroundDueAt : null };
  return { observation, observedAt, jobId, cooldownUntil, refusal, background };
}
