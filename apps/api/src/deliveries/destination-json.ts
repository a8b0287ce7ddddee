import { DESTINATION_TYPES, type Destination } from '@mailroom/deliveries';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';

const URL_OR_NULL = { type: String, format: 'uri', nullable: true };

@ApiSchema({ name: 'Destination' })
export class DestinationJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: DESTINATION_TYPES }) type!: string;
  @ApiProperty(URL_OR_NULL) url!: string | null;
  @ApiProperty(URL_OR_NULL) checkUrl!: string | null;
  @ApiProperty({ type: Boolean, nullable: true }) idempotent!: boolean | null;
  @ApiProperty() approved!: boolean;
  @ApiProperty({
    type: Date,
    nullable: true,
    description: 'Until then, the replaced secret signs too.',
  })
  oldSecretExpiresAt!: Date | null;
  @ApiProperty({ type: 'integer' }) revision!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() updatedAt!: Date;
  @ApiPropertyOptional({ description: "A webhook's, shown only in the answer that makes it." })
  secret?: string;
}

export function destinationJson(destination: Destination): DestinationJson {
  const { id, name, type, url, checkUrl, idempotent, approved } = destination;
  const { oldSecretExpiresAt, revision, createdAt, updatedAt } = destination;
  return {
    id,
    name,
    type,
    url,
    checkUrl,
    idempotent,
    approved,
    oldSecretExpiresAt,
    revision,
    createdAt,
    updatedAt,
  };
}
