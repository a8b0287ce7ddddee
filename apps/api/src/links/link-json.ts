import { ApiProperty, ApiSchema } from '@nestjs/swagger';

class LinkJson {
  @ApiProperty({ format: 'uri', description: 'A secret. It needs no key.' }) url!: string;
  @ApiProperty() expiresAt!: Date;
}

@ApiSchema({ name: 'UploadLink' })
export class UploadLinkJson extends LinkJson {
  @ApiProperty({ format: 'uuid', description: 'It exists once the upload is accepted.' })
  documentId!: string;
  @ApiProperty({ type: 'integer', format: 'int64' }) maxBytes!: number;
}

@ApiSchema({ name: 'DownloadLink' })
export class DownloadLinkJson extends LinkJson {
  @ApiProperty({ type: 'integer' }) version!: number;
}

/** Only what the holder sent. A link gives no right to read the document or its verdict. */
@ApiSchema({ name: 'LinkedUpload' })
export class LinkedUploadJson {
  @ApiProperty({ format: 'uuid', description: "The document's." }) id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ type: 'integer', format: 'int64' }) size!: number;
  @ApiProperty() sha256!: string;
  @ApiProperty({ description: 'Judged by the first bytes. The scan may correct it.' })
  contentType!: string;
}
