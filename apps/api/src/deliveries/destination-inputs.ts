import {
  DESTINATION_TYPES,
  LONGEST_OVERLAP_SECONDS,
  USUAL_OVERLAP_SECONDS,
  type AddressGuard,
  type Destination,
} from '@mailroom/deliveries';
import { canonical, textValidator, type Validator } from '@mailroom/documents';
import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { IsBoolean, IsIn, IsOptional } from 'class-validator';
import { Follows, IfGiven } from '../http/input';
import { Problem, invalidField } from '../http/problem';

const MAX_URL_LENGTH = 2000;

export const urlValidator: Validator = (value) => {
  const url = typeof value === 'string' && URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    return 'must be an https or http URL';
  if (url.username || url.password) return 'must not hold a user name or password';
  if (url.port === '0') return 'must not have the port 0';
  return url.href.length > MAX_URL_LENGTH
    ? `must have at most ${MAX_URL_LENGTH} characters`
    : undefined;
};

const overlapValidator: Validator = (value) =>
  Number.isInteger(value) && Number(value) >= 0 && Number(value) <= LONGEST_OVERLAP_SECONDS
    ? undefined
    : `must be a whole number from 0 to ${LONGEST_OVERLAP_SECONDS}`;

export const KeepOldSecret = (): PropertyDecorator =>
  applyDecorators(
    ApiPropertyOptional({
      type: 'integer',
      minimum: 0,
      maximum: LONGEST_OVERLAP_SECONDS,
      description: `How long the replaced secret goes on signing: ${USUAL_OVERLAP_SECONDS} unless given. Without rotateSecret it can only shorten that time.`,
    }),
    IfGiven(),
    Follows(overlapValidator),
  );

class SharedFields {
  @ApiPropertyOptional({ format: 'uri', description: 'A webhook needs it.' })
  @IfGiven()
  @Follows(urlValidator)
  url?: string;

  @ApiPropertyOptional({
    type: String,
    format: 'uri',
    nullable: true,
    description: 'What a check reads.',
  })
  @IsOptional()
  @Follows(urlValidator)
  checkUrl?: string | null;

  @ApiPropertyOptional({
    description: 'Whether it is safe to send it a delivery twice. A webhook needs it.',
  })
  @IfGiven()
  @IsBoolean()
  idempotent?: boolean;

  @ApiPropertyOptional({
    description: 'Nothing is sent to a destination that is not. True at first.',
  })
  @IfGiven()
  @IsBoolean()
  approved?: boolean;
}

@ApiSchema({ name: 'NewDestination' })
export class DestinationBody extends SharedFields {
  @ApiProperty({ maxLength: 200 }) @Follows(textValidator(200)) name!: string;

  @ApiProperty({ type: String, enum: DESTINATION_TYPES })
  @IsIn(DESTINATION_TYPES)
  type!: Destination['type'];
}

@ApiSchema({ name: 'DestinationPatch' })
export class DestinationPatchBody extends SharedFields {
  @ApiPropertyOptional({ maxLength: 200 }) @IfGiven() @Follows(textValidator(200)) name?: string;

  @ApiPropertyOptional({ description: "Replace the webhook's secret, and show the new one once." })
  @IfGiven()
  @IsBoolean()
  rotateSecret?: boolean;

  @KeepOldSecret() keepOldSecretSeconds?: number;
}

type DestinationFields = Pick<Destination, 'name' | 'url' | 'checkUrl' | 'idempotent' | 'approved'>;

export const NO_FIELDS: DestinationFields = {
  name: '',
  url: null,
  checkUrl: null,
  idempotent: null,
  approved: true,
};

/** The fields after a creation or a patch, provided that they suit the type. */
export function applyFields(
  type: Destination['type'],
  before: DestinationFields,
  given: DestinationPatchBody,
): DestinationFields {
  const { name = before.name, url = before.url, checkUrl = before.checkUrl } = given;
  const { idempotent = before.idempotent, approved = before.approved } = given;
  const missing = (field: string, detail: string): Problem =>
    invalidField(field, 'is required for a webhook', 'invalid_request', detail);

  if (type !== 'webhook') {
    if (
      (url ?? checkUrl ?? idempotent ?? given.rotateSecret ?? given.keepOldSecretSeconds) !==
      undefined
    ) {
      throw new Problem(
        'invalid_request',
        'Only a webhook has a url, a checkUrl, idempotent or a secret.',
      );
    }
  } else if (url === null) {
    throw missing('url', 'A webhook needs a url.');
  } else if (idempotent === null) {
    throw missing(
      'idempotent',
      'A webhook needs idempotent: true if it may get a delivery twice, or else false.',
    );
  }
  const href = (text: string | null): string | null => text && new URL(text).href;
  return { name: canonical(name), url: href(url), checkUrl: href(checkUrl), idempotent, approved };
}

/** Only to say so early. What a name resolves to is the worker's to judge, as it connects. */
export function checkAddresses(guard: AddressGuard, { url, checkUrl }: DestinationPatchBody): void {
  for (const [field, text] of Object.entries({ url, checkUrl })) {
    if (text && !guard.permitsAsWritten(new URL(text))) {
      throw invalidField(
        field,
        'must be a public address, or one that your operator has allowed',
        'address_refused',
        `${field} has an address that is not public. The operator can allow it in DESTINATION_ALLOWED_HOSTS.`,
      );
    }
  }
}
