import {
  SetMetadata,
  applyDecorators,
  createParamDecorator,
  type ExecutionContext,
} from '@nestjs/common';
import { ApiBearerAuth, ApiExtension, ApiParam } from '@nestjs/swagger';
import type { Response } from 'express';
import { Problem } from '../http/problem';

export interface Caller {
  /** The same for every request with one key, or by one subject of the issuer. At most 69 characters. */
  principal: string;
  /** None for a token. */
  keyId?: string;
  workspaceId: string;
  role: 'admin' | 'member';
}

const LINK_TOKEN = ApiParam({ name: 'token', type: String });

/** Who may call a route, and what OpenAPI says that they must show. */
const CREDENTIALS = {
  anyone: () => [],
  'upload link holder': () => [LINK_TOKEN],
  'download link holder': () => [LINK_TOKEN],
  'signature holder': () => [],
  /** An admin too. */
  member: () => [ApiBearerAuth()],
  admin: () => [ApiBearerAuth()],
  /** No other audience takes in a platform key. */
  platform: () => [ApiBearerAuth('platform')],
} satisfies Record<string, () => MethodDecorator[]>;

export type Audience = keyof typeof CREDENTIALS;

const AUDIENCE = Symbol('audience');
export const AUDIENCE_EXTENSION = 'x-open-to';

/** Every route needs one. A controller cannot have it, so that no new route inherits a right. */
export const OpenTo = (audience: Audience): MethodDecorator =>
  applyDecorators(
    SetMetadata(AUDIENCE, audience),
    ApiExtension(AUDIENCE_EXTENSION, audience),
    ...CREDENTIALS[audience](),
  );

export const audienceOf = (handler: object): Audience | undefined =>
  Reflect.getMetadata(AUDIENCE, handler) as Audience | undefined;

/** What AccessGuard accepted, as a handler's parameter. */
const accepted = (name: string): (() => ParameterDecorator) =>
  createParamDecorator(
    (_: unknown, context: ExecutionContext): unknown =>
      context.switchToHttp().getResponse<Response>().locals[name],
  );

export const KeyHolder = accepted('caller');
export const PlatformPrincipal = accepted('platformPrincipal');
export const LinkTerms = accepted('link');
export const Signer = accepted('signedMessage');

export const adminRequired = (action: string): Problem =>
  new Problem('admin_required', `Only an admin may ${action}.`);
