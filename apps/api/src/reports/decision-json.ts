import {
  DECISION_OUTCOMES,
  POLICY_ID,
  REASON_CODES,
  continuationOf,
  type DecisionSummary,
} from '@mailroom/reports';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { ID } from '../http/schemas';

const NUMBER_OR_NULL = { type: 'integer', nullable: true } as const;

@ApiSchema({ name: 'ReportDecision' })
export class DecisionJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty({ enum: ['request', 'worker'] }) stage!: string;
  @ApiProperty({ enum: DECISION_OUTCOMES }) outcome!: string;
  @ApiProperty({ enum: REASON_CODES }) reasonCode!: string;
  @ApiProperty({ type: String, nullable: true, description: 'What a deferred request waits for.' })
  continuationCondition!: string | null;
  @ApiProperty({ description: 'Who asked.' }) actor!: string;
  @ApiProperty(ID) resourceId!: string;
  @ApiProperty(NUMBER_OR_NULL) resourceRevision!: number | null;
  @ApiProperty(ID) destinationId!: string;
  @ApiProperty(NUMBER_OR_NULL) destinationRevision!: number | null;
  @ApiProperty() intentDigest!: string;
  @ApiProperty({ example: 'report-generate-v1' }) intentVersion!: string;
  @ApiProperty() policyId!: string;
  @ApiProperty({ type: 'integer' }) policyVersion!: number;
  @ApiProperty() policyFingerprint!: string;
  @ApiProperty({ ...NUMBER_OR_NULL, description: 'The rule that let the grant outlast a change.' })
  compatibilityVersion!: number | null;
  @ApiProperty({ ...ID, type: String, nullable: true }) jobId!: string | null;
  @ApiProperty(ID) correlationId!: string;
  @ApiProperty() evaluatedAt!: Date;
}

export function decisionJson(decision: DecisionSummary): DecisionJson {
  const { id, stage, outcome, reasonCode, actor, resourceId, resourceRevision } = decision;
  const { destinationId, destinationRevision, intentDigest, intentVersion, jobId } = decision;
  const { policyVersion, policyFingerprint, compatibilityVersion, correlationId } = decision;
  return {
    id,
    stage,
    outcome,
    reasonCode,
    continuationCondition: continuationOf(reasonCode),
    actor,
    resourceId,
    resourceRevision,
    destinationId,
    destinationRevision,
    intentDigest,
    intentVersion,
    policyId: POLICY_ID,
    policyVersion,
    policyFingerprint,
    compatibilityVersion,
    jobId,
    correlationId,
    evaluatedAt: decision.createdAt,
  };
}
