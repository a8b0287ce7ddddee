import {
  SetMetadata,
  applyDecorators,
  createParamDecorator,
  type CustomDecorator,
  type ExecutionContext,
} from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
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

export const NO_KEY = Symbol('needs no key');

/** Every other route needs a workspace's key, or a token. */
export const NeedsNoKey = (): CustomDecorator<symbol> => SetMetadata(NO_KEY, true);

export const PLATFORM_KEY = Symbol('needs a platform key');

/** Its routes take a platform key, and nothing else. No other route takes one. */
export const NeedsPlatformKey = (): ClassDecorator =>
  applyDecorators(SetMetadata(PLATFORM_KEY, true), ApiBearerAuth('platform'));

/** The principal of the platform key that AccessGuard accepted. */
export const PlatformPrincipal = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getResponse<Response>().locals.platformPrincipal as string,
);

/** The holder of the key or token that AccessGuard accepted. */
export const KeyHolder = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getResponse<Response>().locals.caller as Caller,
);

export function requireAdmin({ role }: Caller, action: string): void {
  if (role !== 'admin') throw new Problem('admin_required', `Only an admin may ${action}.`);
}
