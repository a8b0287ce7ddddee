import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { TRIGGER_SCHEMA } from '../automations/rule-inputs';
import { VersionJson } from '../documents/document-json';
import { ANY_JSON } from '../http/schemas';

@ApiSchema({ name: 'WebhookData' })
class WebhookDataJson {
  @ApiProperty({ format: 'uuid' }) workspaceId!: string;
  @ApiProperty({ format: 'uuid' }) documentId!: string;
  @ApiProperty({ type: String, nullable: true }) externalId!: string | null;
  @ApiProperty({ type: String, format: 'uuid', nullable: true }) parentId!: string | null;
  @ApiProperty() name!: string;
  @ApiProperty({ type: [String] }) tags!: string[];
  @ApiProperty({ type: 'object', additionalProperties: true }) fields!: object;
  @ApiProperty() version!: VersionJson;

  @ApiPropertyOptional({
    ...ANY_JSON,
    description: 'For `output.KIND`: its JSON, or null if it is a file or a text.',
  })
  output?: unknown;

  @ApiPropertyOptional({ description: 'For `output_unavailable.KIND`: why there is none.' })
  reason?: string;

  @ApiPropertyOptional({
    type: 'integer',
    nullable: true,
    description: 'For both: the revision of the worker. Null if its job failed.',
  })
  workerRevision?: number | null;
}

@ApiSchema({ name: 'WebhookBody', description: 'What a delivery POSTs to its webhook.' })
export class WebhookBodyJson {
  @ApiProperty(TRIGGER_SCHEMA) type!: string;
  @ApiProperty() timestamp!: Date;
  @ApiProperty() data!: WebhookDataJson;
}
