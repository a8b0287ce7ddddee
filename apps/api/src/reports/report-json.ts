import {
  PUBLIC_REASONS,
  REPORT_FORMATS,
  REPORT_STATUSES,
  REPORT_TYPES,
  WITHDRAWALS,
  reasonCodeOf,
  withdrawalOf,
  type ReportSummary,
} from '@mailroom/reports';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { ID } from '../http/schemas';

@ApiSchema({ name: 'AcceptedReport' })
export class AcceptedReportJson {
  @ApiProperty(ID) decisionId!: string;
  @ApiProperty(ID) jobId!: string;
  @ApiProperty(ID) correlationId!: string;
  @ApiProperty({ enum: REPORT_STATUSES }) status!: string;
}

@ApiSchema({ name: 'ReportUnavailable' })
class UnavailableJson {
  @ApiProperty({ enum: Object.keys(WITHDRAWALS) }) reason!: string;
  @ApiProperty() detail!: string;
}

@ApiSchema({ name: 'Report' })
export class ReportJson {
  @ApiProperty(ID) jobId!: string;
  @ApiProperty({ enum: REPORT_STATUSES }) status!: string;
  @ApiProperty({ enum: PUBLIC_REASONS }) reasonCode!: string;
  @ApiProperty({ ...ID, type: String, nullable: true, description: 'Once it is `Completed`.' })
  artifactId!: string | null;
  @ApiProperty({
    type: UnavailableJson,
    nullable: true,
    description: 'Why it can no longer be downloaded, though it was `Completed`.',
  })
  unavailable!: UnavailableJson | null;
  @ApiProperty({
    type: Date,
    nullable: true,
    description: 'Once it is `Completed`: it shows the document as it was then.',
  })
  contentAsOf!: Date | null;
  @ApiProperty(ID) resourceId!: string;
  @ApiProperty({ type: 'integer' }) resourceRevision!: number;
  @ApiProperty({ enum: REPORT_TYPES }) reportType!: string;
  @ApiProperty({ enum: REPORT_FORMATS }) format!: string;
  @ApiProperty(ID) destinationId!: string;
  @ApiProperty({ type: String, nullable: true, description: 'Null once its document is purged.' })
  purposeCode!: string | null;
  @ApiProperty() requestedBy!: string;
  @ApiProperty() createdAt!: Date;
}

export function reportJson(report: ReportSummary): ReportJson {
  const isCompleted = report.status === 'Completed';
  const reason = withdrawalOf(report);
  return {
    jobId: report.id,
    status: report.status,
    reasonCode: reasonCodeOf(report),
    artifactId: isCompleted ? report.artifactId : null,
    unavailable: reason && { reason, detail: WITHDRAWALS[reason] },
    contentAsOf: isCompleted ? report.contentAsOf : null,
    resourceId: report.documentId,
    resourceRevision: report.resourceRevision,
    reportType: report.reportType,
    format: report.format,
    destinationId: report.destinationId,
    purposeCode: report.purposeCode,
    requestedBy: report.requestedBy,
    createdAt: report.createdAt,
  };
}
