import { canonical, nameValidator, type RequestIdentity, type Upload } from '@mailroom/documents';
import { ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsOptional, IsString } from 'class-validator';
import type { Request, Response } from 'express';
import { Labels, WaitQuery } from '../documents/inputs';
import { externalIdValidator } from '../documents/validators';
import type { BodyLimits } from '../http/body-limits';
import { Follows, validated } from '../http/input';
import { parseJsonObject } from '../http/json';
import { correlationIdOf } from '../http/observe-requests';
import { Problem, invalidField } from '../http/problem';
import { atMost, bodyOf, tooLarge } from '../http/request-body';
import { idempotencyKeyOf } from '../idempotency/idempotency-key';
import { MULTIPART_OVERHEAD_BYTES, readMultipart, type SentFile } from './multipart';

export class UploadQuery extends WaitQuery {
  @ApiPropertyOptional({ description: "The file's name. It overrides the one in a form." })
  @IsOptional()
  @Follows(nameValidator, 'invalid_name')
  name?: string;

  @ApiPropertyOptional({ description: 'An UploadMetadata object, as JSON.' })
  @IsOptional()
  @IsString()
  metadata?: string;
}

@ApiSchema({ name: 'UploadMetadata' })
export class UploadMetadata extends Labels {
  @ApiPropertyOptional({
    type: String,
    nullable: true,
    description: "Your own system's id for it.",
  })
  @IsOptional()
  @Follows(externalIdValidator)
  externalId?: string | null;
}

type SentUpload = Omit<Upload, 'workspaceId' | 'documentId' | keyof RequestIdentity>;

/** Checks all that comes before the file's bytes, and returns those as a stream. */
export async function readUpload(
  request: Request,
  query: Pick<UploadQuery, 'name' | 'metadata'>,
  limits: BodyLimits,
  ownLimit = Infinity,
): Promise<SentUpload> {
  const maxBytes = Math.min(ownLimit, limits.uploadBytes);
  const isForm = /^multipart\/form-data\b/i.test(request.headers['content-type'] ?? '');
  const mostBytes = maxBytes + (isForm ? MULTIPART_OVERHEAD_BYTES : 0);
  if (Number(request.headers['content-length']) > mostBytes) throw tooLarge('The file', maxBytes);

  const sent: SentFile = isForm
    ? await readMultipart(request, limits)
    : { content: bodyOf(request, limits) };
  const name = query.name ?? sent.name;
  const flaw = name === undefined ? undefined : nameValidator(name);
  if (flaw) throw invalidField('name', flaw, 'invalid_name');

  if (query.metadata !== undefined && sent.metadata !== undefined) {
    throw new Problem('invalid_request', 'Send metadata in the query or in the form, not in both.');
  }
  const json = query.metadata ?? sent.metadata;
  const metadata =
    json === undefined
      ? new UploadMetadata()
      : validated(UploadMetadata, parseJsonObject(json, 'metadata'), 'metadata');
  return {
    name: name === undefined ? null : canonical(name),
    externalId: metadata.externalId && canonical(metadata.externalId),
    ...metadata.labels(),
    content: atMost(maxBytes, 'The file', sent.content),
  };
}

export const nameMissing = (): Problem =>
  new Problem('invalid_name', 'Name the file with ?name=, or send it as a form part named "file".');

/** Rules act on tags and fields, so they are not for a link's holder to set. */
export const metadataRefused = (): Problem =>
  new Problem('unknown_field', 'A link takes only the file, with no metadata.');

export const keyReused = (): Problem =>
  new Problem('idempotency_key_reused', 'This Idempotency-Key was used with other bytes.');

export function identityOf(response: Response): RequestIdentity {
  const idempotencyKey = idempotencyKeyOf(response.req);
  return { idempotencyKey, correlationId: correlationIdOf(response) };
}
