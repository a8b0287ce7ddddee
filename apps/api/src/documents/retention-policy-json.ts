import { MAX_RETENTION_DAYS, type RetentionPolicy, type Validator } from '@mailroom/documents';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsOptional } from 'class-validator';
import { Follows } from '../http/input';

const PERIOD = {
  type: 'integer',
  nullable: true,
  minimum: 1,
  maximum: MAX_RETENTION_DAYS,
} as const;
const DAYS = { ...PERIOD, description: 'From the latest upload. Null sets no limit.' };
const BLOCKED_DAYS = {
  ...PERIOD,
  description: 'From when every upload of a document was refused.',
};

const daysValidator: Validator = (value) =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_RETENTION_DAYS
    ? undefined
    : `must be a whole number from 1 to ${MAX_RETENTION_DAYS}, or null for no limit`;

@ApiSchema({ name: 'RetentionPolicy' })
export class RetentionPolicyJson implements RetentionPolicy {
  @ApiProperty(DAYS) days!: number | null;
  @ApiProperty(BLOCKED_DAYS) blockedDays!: number | null;
}

export class RetentionPolicyPatch implements Partial<RetentionPolicy> {
  @ApiPropertyOptional(DAYS)
  @IsOptional()
  @Follows(daysValidator)
  days?: number | null;

  @ApiPropertyOptional(BLOCKED_DAYS)
  @IsOptional()
  @Follows(daysValidator)
  blockedDays?: number | null;
}
