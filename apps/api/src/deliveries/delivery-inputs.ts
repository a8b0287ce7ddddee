import { DECISIONS, DELIVERY_STATUSES, type DeliveryStatus } from '@mailroom/deliveries';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsIn, IsOptional } from 'class-validator';
import { IdFilter } from '../http/input';
import { PageQuery } from '../http/paging';

export class DeliveryQuery extends PageQuery {
  @ApiPropertyOptional({ type: String, enum: DELIVERY_STATUSES })
  @IsOptional()
  @IsIn(DELIVERY_STATUSES)
  status?: DeliveryStatus;

  @IdFilter() documentId?: string;
}

@ApiSchema({ name: 'DeliveryDecision' })
export class DecisionBody {
  @ApiProperty({ type: String, enum: DECISIONS })
  @IsIn(DECISIONS)
  outcome!: (typeof DECISIONS)[number];
}
