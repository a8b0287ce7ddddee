import { limitFlaw, type Limits } from '@mailroom/workspaces';
import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsOptional } from 'class-validator';
import { Follows } from '../http/input';
import { BIG_COUNT } from '../http/schemas';

function Limit(name: keyof Limits, description: string): PropertyDecorator {
  return applyDecorators(
    ApiPropertyOptional({ ...BIG_COUNT, minimum: 1, nullable: true, description }),
    IsOptional(),
    Follows((value) => limitFlaw(name, value)),
  );
}

@ApiSchema({ name: 'Limits' })
export class LimitsJson {
  @Limit('runningJobs', 'Of each kind, at once. Null for no cap.')
  runningJobs?: number | null;

  @Limit('uploadsPerMinute', "Null for the API's default.")
  uploadsPerMinute?: number | null;

  @Limit('storedBytes', "Of uploads that are not yet purged. Null for the API's default.")
  storedBytes?: number | null;

  @Limit(
    'backlog',
    "Uploads that wait for a scan, and requested jobs that are queued. Null for the API's default.",
  )
  backlog?: number | null;
}

@ApiSchema({ name: 'LimitsInUse' })
export class LimitsInUseJson extends LimitsJson {
  @ApiProperty(BIG_COUNT) usedBytes!: number;
  @ApiProperty(BIG_COUNT) usedBacklog!: number;
}
