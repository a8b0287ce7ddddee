import { textValidator } from '@mailroom/documents';
import {
  DECISION_OUTCOMES,
  REPORT_FORMATS,
  REPORT_STATUSES,
  REPORT_TYPES,
  type Intent,
  type ReportSummary,
} from '@mailroom/reports';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsIn, IsOptional } from 'class-validator';
import { Follows, IsId } from '../http/input';
import { PageQuery } from '../http/paging';

@ApiSchema({ name: 'ReportIntent' })
export class IntentBody implements Intent {
  @ApiProperty({ format: 'uuid', description: 'A document.' })
  @IsId()
  resourceId!: string;

  @ApiProperty({ type: String, enum: REPORT_TYPES })
  @IsIn(REPORT_TYPES)
  reportType!: Intent['reportType'];

  @ApiProperty({ type: String, enum: REPORT_FORMATS })
  @IsIn(REPORT_FORMATS)
  format!: Intent['format'];

  @ApiProperty({ format: 'uuid', description: 'An approved destination.' })
  @IsId()
  destinationId!: string;

  @ApiProperty({ maxLength: 100, example: 'case-review' })
  @Follows(textValidator(100))
  purposeCode!: string;
}

class ResourceQuery extends PageQuery {
  @ApiPropertyOptional({ format: 'uuid' })
  @IsOptional()
  @IsId()
  resourceId?: string;
}

export class ReportListQuery extends ResourceQuery {
  @ApiPropertyOptional({ type: String, enum: REPORT_STATUSES })
  @IsOptional()
  @IsIn(REPORT_STATUSES)
  status?: ReportSummary['status'];
}

export class DecisionListQuery extends ResourceQuery {
  @ApiPropertyOptional({ type: String, enum: DECISION_OUTCOMES })
  @IsOptional()
  @IsIn(DECISION_OUTCOMES)
  outcome?: string;
}
