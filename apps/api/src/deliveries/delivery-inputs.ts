import { DECISIONS, DELIVERY_STATUSES, type DeliveryStatus } from '@mailroom/deliveries';
import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsIn, IsOptional } from 'class-validator';
import { IsId } from '../http/input';
import { PageQuery } from '../http/paging';
import { Problem } from '../http/problem';

export const IdFilter = (): PropertyDecorator =>
  applyDecorators(ApiPropertyOptional({ format: 'uuid' }), IsOptional(), IsId());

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

const RESEND_BARS: Partial<Record<string, string>> = {
  content_blocked:
    'It would announce as clean a file that is now blocked, so it is not sent again.',
  destination_deleted: 'Its destination has been deleted, so it cannot be sent again.',
};

export function notResolvable(outcome: string, status: string): Problem {
  const bar = RESEND_BARS[outcome];
  if (bar) return new Problem('delivery_not_resolvable', bar, outcome);
  return new Problem(
    'delivery_not_resolvable',
    `The delivery is ${status}. Only an unknown one can be settled, and only an unknown or failed one resent.`,
    status,
  );
}
