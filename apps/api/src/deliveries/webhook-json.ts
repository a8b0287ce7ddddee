import { TRIGGERS } from '@mailroom/automation';
import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { VersionJson } from '../documents/document-json';

@ApiSchema({ name: 'WebhookData' })
class WebhookDataJson {
  @ApiProperty({ format: 'uuid' }) workspaceId!: string;
  @ApiProperty({ format: 'uuid' }) documentId!: string;
  @ApiProperty({ type: String, nullable: true }) externalId!: string | null;
  @ApiProperty() name!: string;
  @ApiProperty({ type: [String] }) tags!: string[];
  @ApiProperty({ type: 'object', additionalProperties: true }) fields!: object;
  @ApiProperty() version!: VersionJson;
}

@ApiSchema({ name: 'WebhookBody', description: 'What a delivery POSTs to its webhook.' })
export class WebhookBodyJson {
  @ApiProperty({ enum: TRIGGERS }) type!: string;
  @ApiProperty() timestamp!: Date;
  @ApiProperty() data!: WebhookDataJson;
}
