import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { Follows } from '../http/input';

const MAX_TYPES = 200;
// RFC 6838's characters. A stored type has at most 128 of them.
const MEDIA_RANGE = /^(?=.{3,128}$)[a-z\d][\w!#$&^.+-]*\/([a-z\d][\w!#$&^.+-]*|\*)$/i;
/** Common slips. No file is given these types, so they would reject what they meant to allow. */
const MISNOMERS = new Map([
  ['image/jpg', 'image/jpeg'],
  ['image/tif', 'image/tiff'],
  ['application/x-pdf', 'application/pdf'],
  ['application/x-zip-compressed', 'application/zip'],
]);

const ALLOWED_TYPES = {
  type: String,
  isArray: true,
  nullable: true,
  example: ['application/pdf', 'image/*'],
  description: 'Held against the `contentType` that the scan finds. Null allows every type.',
};
const ACTIVE_CONTENT = { description: 'Such as macros, scripts and embedded objects.' };

@ApiSchema({ name: 'UploadPolicy' })
export class UploadPolicyJson {
  @ApiProperty(ALLOWED_TYPES) allowedTypes!: string[] | null;
  @ApiProperty(ACTIVE_CONTENT) allowActiveContent!: boolean;
}

@ApiSchema({ name: 'UploadPolicyPatch' })
export class UploadPolicyPatch {
  @ApiPropertyOptional(ALLOWED_TYPES)
  @Follows(typesFlaw)
  allowedTypes?: string[] | null;

  @ApiPropertyOptional(ACTIVE_CONTENT)
  @Follows((value) =>
    value === undefined || typeof value === 'boolean' ? undefined : 'must be true or false',
  )
  allowActiveContent?: boolean;
}

function typesFlaw(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (!Array.isArray(value) || value.length === 0 || value.length > MAX_TYPES) {
    return `must be a list of 1 to ${MAX_TYPES} media types, or null to allow every type`;
  }
  return value.map(typeFlaw).find((flaw) => flaw !== undefined);
}

function typeFlaw(type: unknown): string | undefined {
  if (typeof type !== 'string') return 'must hold only text, such as "application/pdf"';
  const shown = JSON.stringify(type.slice(0, 130));
  if (type === '*/*') return `has ${shown}. To allow every type, set it to null`;
  if (!MEDIA_RANGE.test(type)) {
    return `has ${shown}, which is not a media type such as "application/pdf" or a family such as "image/*"`;
  }
  const meant = MISNOMERS.get(type.toLowerCase());
  return meant && `has ${shown}, but such files have the type "${meant}"`;
}
