import {
  PUBLIC_REASONS,
  REPORT_FORMATS,
  REPORT_STATUSES,
  REPORT_TYPES,
  reasonCodeOf,
  type ReportSummary,
} from '@mailroom/reports';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';

const ID = { format: 'uuid' };

@ApiSchema({ name: 'AcceptedReport' })
export class AcceptedReportJson {
  @ApiProperty(ID) decisionId!: string;
  @ApiProperty(ID) jobId!: string;
  @ApiProperty(ID) correlationId!: string;
  @ApiProperty({ enum: REPORT_STATUSES }) status!: string;
}

@ApiSchema({ name: 'Report' })
export class ReportJson {
  @ApiProperty(ID) jobId!: string;
  @ApiProperty({ enum: REPORT_STATUSES }) status!: string;
  @ApiProperty({ enum: PUBLIC_REASONS }) reasonCode!: string;
  @ApiProperty({ ...ID, type: String, nullable: true, description: 'Once it is `Completed`.' })
  artifactId!: string | null;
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
  const { id: jobId, status, documentId: resourceId, resourceRevision, reportType } = report;
  const { format, destinationId, purposeCode, requestedBy, createdAt } = report;
  return {
    ...{ jobId, status, reasonCode: reasonCodeOf(report) },
    artifactId: status === 'Completed' ? report.artifactId : null,
    ...{ resourceId, resourceRevision, reportType, format, destinationId, purposeCode },
    ...{ requestedBy, createdAt },
  };
}
