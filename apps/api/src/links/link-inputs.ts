import { nameValidator, type Validator } from '@mailroom/documents';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsIn, IsOptional, Matches } from 'class-validator';
import { externalIdValidator } from '../documents/validators';
import { Follows } from '../http/input';

const WEEK_SECONDS = 7 * 24 * 3600;
const LAST_VERSION = 999_999_999;
const DISPOSITIONS = ['attachment', 'inline'] as const;

const countValidator =
  (max: number, unit = ''): Validator =>
  (value) =>
    typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= max
      ? undefined
      : `must be a whole number from 1 to ${max}${unit}`;

class LinkBody {
  @ApiProperty({ type: 'integer', minimum: 1, maximum: WEEK_SECONDS, description: 'In seconds.' })
  @Follows(countValidator(WEEK_SECONDS, ', in seconds'))
  expiresIn!: number;

  expiresAt(): number {
    return Date.now() + this.expiresIn * 1000;
  }
}

@ApiSchema({ name: 'UploadLinkRequest' })
export class UploadLinkBody extends LinkBody {
  @ApiPropertyOptional({
    type: 'integer',
    format: 'int64',
    minimum: 1,
    description: "The API's own limit applies too.",
  })
  @IsOptional()
  @Follows(countValidator(Number.MAX_SAFE_INTEGER))
  maxBytes?: number | null;

  @ApiPropertyOptional({
    type: String,
    description: "The document's.",
  })
  @IsOptional()
  @Follows(externalIdValidator)
  externalId?: string | null;
}

@ApiSchema({ name: 'DownloadLinkRequest' })
export class DownloadLinkBody extends LinkBody {
  @ApiPropertyOptional({ type: 'integer', description: 'By default, the one that is current now.' })
  @IsOptional()
  @Follows(countValidator(LAST_VERSION))
  version?: number | null;

  @ApiPropertyOptional({ type: String, description: "A kind's output, in place of the content." })
  @IsOptional()
  @Matches(/^[a-z0-9-]{1,40}$/, { message: 'output must be the name of a kind of job' })
  output?: string | null;

  @ApiPropertyOptional({
    type: String,
    enum: DISPOSITIONS,
    description: 'Only PDFs and raster images are shown inline. The rest stay attachments.',
  })
  @IsOptional()
  @IsIn(DISPOSITIONS)
  disposition?: (typeof DISPOSITIONS)[number] | null;
}

export class LinkedUploadQuery {
  @ApiPropertyOptional({ description: "The file's name. It overrides the one in a form." })
  @IsOptional()
  @Follows(nameValidator, 'invalid_name')
  name?: string;
}
