import { GRANT_STATUSES } from '@mailroom/grants';
import {
  AUDIENCE,
  OPERATION,
  type DecisionSummary,
  type GrantEvent,
  type ReportSummary,
} from '@mailroom/reports';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { ID, TEXT_OR_NULL } from '../http/schemas';
import { DecisionJson, decisionJson } from './decision-json';

@ApiSchema({ name: 'Grant' })
class GrantJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty({ enum: GRANT_STATUSES }) status!: string;
  @ApiProperty(TEXT_OR_NULL) reason!: string | null;
  @ApiProperty({ type: 'integer' }) stateVersion!: number;
  @ApiProperty() operation!: string;
  @ApiProperty() audience!: string;
  @ApiProperty() expiresAt!: Date;
}

@ApiSchema({ name: 'GrantEvent' })
class EventJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty({ description: 'The status that the grant entered, or what else befell it.' })
  event!: string;
  @ApiProperty(TEXT_OR_NULL) reason!: string | null;
  @ApiProperty({ description: 'A caller of the API, or a database login.' }) actor!: string;
  @ApiProperty({ type: 'integer' }) stateVersion!: number;
  @ApiProperty() occurredAt!: Date;
}

@ApiSchema({ name: 'ReportExecution' })
class ExecutionJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty({ ...TEXT_OR_NULL, description: 'The re-evaluation that allowed it.' })
  decisionId!: string | null;
  @ApiProperty(TEXT_OR_NULL) stagingId!: string | null;
  @ApiProperty(TEXT_OR_NULL) artifactId!: string | null;
  @ApiProperty({ type: 'integer', nullable: true }) size!: number | null;
  @ApiProperty(TEXT_OR_NULL) sha256!: string | null;
}

@ApiSchema({ name: 'ReportReconciliation' })
class ReconciliationJson {
  @ApiProperty(ID) id!: string;
  @ApiProperty() startedAt!: Date;
  @ApiProperty({ ...TEXT_OR_NULL, description: 'Its `report-check` job.' }) jobId!: string | null;
  @ApiProperty({ ...TEXT_OR_NULL, description: 'Null while it lasts.' }) outcome!: string | null;
  @ApiProperty({ ...TEXT_OR_NULL, enum: ['completed', 'discarded'] }) resolution!: string | null;
}

@ApiSchema({ name: 'ReportEvidence' })
export class EvidenceJson {
  @ApiProperty(ID) jobId!: string;
  @ApiProperty(ID) correlationId!: string;
  @ApiProperty({ type: DecisionJson, nullable: true }) decision!: DecisionJson | null;
  @ApiProperty() grant!: GrantJson;
  @ApiProperty({ type: [DecisionJson] }) reevaluations!: DecisionJson[];
  @ApiProperty({ type: EventJson, nullable: true }) claim!: EventJson | null;
  @ApiProperty({ type: ExecutionJson, nullable: true }) execution!: ExecutionJson | null;
  @ApiProperty({ type: ReconciliationJson, nullable: true })
  reconciliation!: ReconciliationJson | null;
  @ApiProperty({ type: [EventJson], description: 'Oldest first.' }) events!: EventJson[];
}

export function evidenceJson(
  report: ReportSummary,
  decisionRows: DecisionSummary[],
  eventRows: GrantEvent[],
): EvidenceJson {
  const { grantStatus: status, executionId, stagingId, artifactId, size, sha256 } = report;
  const decisions = decisionRows.map(decisionJson);
  const events = eventRows.map(eventJson);
  const doubt = events.find(({ event }) => event === 'Reconciling');
  const execution = { decisionId: report.reevaluationId, stagingId, artifactId, size, sha256 };
  return {
    jobId: report.id,
    correlationId: report.correlationId,
    decision: decisions.find(({ id }) => id === report.decisionId) ?? null,
    grant: {
      id: report.grantId,
      status,
      reason: report.grantReason,
      stateVersion: report.stateVersion,
      operation: OPERATION,
      audience: AUDIENCE,
      expiresAt: report.expiresAt,
    },
    reevaluations: decisions.filter(({ stage }) => stage === 'worker'),
    claim: events.find(({ event }) => event === 'Claimed') ?? null,
    execution: executionId === null ? null : { id: executionId, ...execution },
    reconciliation: doubt
      ? {
          id: doubt.id,
          startedAt: doubt.occurredAt,
          jobId: report.checkJobId,
          outcome: status === 'Reconciling' ? null : status,
          resolution: report.resolution,
        }
      : null,
    events,
  };
}

function eventJson({ id, event, reason, actor, stateVersion, occurredAt }: GrantEvent): EventJson {
  return { id, event, reason, actor, stateVersion, occurredAt };
}
