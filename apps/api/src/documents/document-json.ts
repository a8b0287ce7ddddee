import {
  CLASSIFICATIONS,
  SECURITY_STATUSES,
  fieldsOf,
  tagsOf,
  versionJson,
  type DocumentSummary,
  type Fields,
  type FoundDocument,
} from '@mailroom/documents';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import type { Response } from 'express';
import { notFound } from '../http/problem';
import { TEXT_OR_NULL } from '../http/schemas';

@ApiSchema({ name: 'Engine' })
class EngineJson {
  @ApiProperty() name!: string;
  @ApiProperty(TEXT_OR_NULL) version!: string | null;
  @ApiProperty(TEXT_OR_NULL) signatureVersion!: string | null;
}

@ApiSchema({ name: 'Version' })
export class VersionJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty({ type: 'integer' }) number!: number;
  @ApiProperty({ enum: ['upload', 'rescan'] }) origin!: string;
  @ApiProperty({ type: 'integer', format: 'int64' }) size!: number;
  @ApiProperty() sha256!: string;
  @ApiProperty({ description: 'Judged by the bytes. Final once the verdict is in.' })
  contentType!: string;
  @ApiProperty({ format: 'uuid' }) jobId!: string;
  @ApiProperty({ enum: SECURITY_STATUSES }) securityStatus!: string;
  @ApiProperty(TEXT_OR_NULL) reason!: string | null;
  @ApiProperty(TEXT_OR_NULL) signature!: string | null;
  @ApiProperty({ type: Date, nullable: true }) scannedAt!: Date | null;
  @ApiProperty({ type: EngineJson, nullable: true }) engine!: EngineJson | null;
}

@ApiSchema({ name: 'Match' })
class MatchJson {
  @ApiProperty({ type: 'integer' }) page!: number;
  @ApiProperty({ description: 'Plain text from the file. Escape it as you would a name.' })
  snippet!: string;
}

@ApiSchema({ name: 'Document' })
export class DocumentJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty(TEXT_OR_NULL) externalId!: string | null;
  @ApiProperty({
    ...TEXT_OR_NULL,
    format: 'uuid',
    description: 'The document that a worker made this one from. Null for an upload.',
  })
  parentId!: string | null;
  @ApiProperty() name!: string;
  @ApiProperty({ type: 'integer', description: 'Also the ETag.' }) revision!: number;
  @ApiProperty({ enum: CLASSIFICATIONS }) classification!: string;
  @ApiProperty({ type: [String] }) tags!: string[];
  @ApiProperty({ type: 'object', additionalProperties: true }) fields!: Fields;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() updatedAt!: Date;
  @ApiProperty({
    type: Date,
    nullable: true,
    description: "Its own date, or else the retention policy's.",
  })
  expiresAt!: Date | null;
  @ApiProperty({ description: 'While true, it is neither deleted nor expires.' })
  legalHold!: boolean;
  @ApiProperty({ type: 'integer', nullable: true, description: 'The highest that is served.' })
  latestCleanVersion!: number | null;
  @ApiProperty({ description: 'The highest, whatever its verdict.' }) currentVersion!: VersionJson;
  @ApiPropertyOptional({ description: 'In a list, if `q` was found in the text.' })
  match?: MatchJson;
}

function documentJson(document: DocumentSummary): DocumentJson {
  const { id, externalId, parentId, name, revision, classification, createdAt, updatedAt } =
    document;
  return {
    id,
    externalId,
    parentId,
    name,
    revision,
    classification,
    tags: tagsOf(document),
    fields: fieldsOf(document),
    createdAt,
    updatedAt,
    expiresAt: document.expiresAt,
    legalHold: document.legalHold,
    latestCleanVersion: document.latestCleanVersion,
    currentVersion: versionJson({ ...document, id: document.versionId }),
  };
}

export function foundJson(document: FoundDocument): DocumentJson {
  return Object.assign(documentJson(document), { match: document.match });
}

export function sendDocument(response: Response, document: DocumentSummary | undefined): void {
  if (document === undefined) throw notFound('document');
  // Not `json`, which parses and rebuilds the type for every answer.
  const body = JSON.stringify(documentJson(document));
  response
    .setHeader('ETag', `"${document.revision}"`)
    .setHeader('Content-Type', 'application/json; charset=utf-8')
    .setHeader('Content-Length', Buffer.byteLength(body))
    .end(body);
}
