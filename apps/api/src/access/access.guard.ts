import { Database } from '@mailroom/database';
import { authenticateKey, findWorkspaceId } from '@mailroom/workspaces';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Response } from 'express';
import { Problem } from '../http/problem';
import { NO_KEY, type Caller } from './access';
import { workspaceUnknown } from './oidc/claims';
import { TokenVerifier } from './oidc/token-verifier';

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly database: Database,
    private readonly tokens: TokenVerifier,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<true | undefined>(NO_KEY, context.getClass())) return true;
    const response = context.switchToHttp().getResponse<Response>();
    response.locals.caller = await this.identify(response.req.headers.authorization ?? '');
    return true;
  }

  private async identify(authorization: string): Promise<Caller> {
    const bearer = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (bearer === undefined)
      throw new Problem('key_missing', 'Send the header `Authorization: Bearer KEY`.');
    // A JWT always has dots, and a key never.
    return bearer.includes('.') ? this.byToken(bearer) : this.byKey(bearer);
  }

  private async byToken(token: string): Promise<Caller> {
    const caller = await this.tokens.verify(token);
    const workspaceId = await findWorkspaceId(this.database, caller.workspaceId);
    if (workspaceId === undefined) throw workspaceUnknown();
    // As SQL spells it: blob names are made from the id, and a claim may be in upper case.
    return { ...caller, workspaceId };
  }

  private async byKey(key: string): Promise<Caller> {
    const authentication = await authenticateKey(this.database, key);
    switch (authentication.outcome) {
      case 'unknown':
        throw new Problem('key_invalid', 'This key is not known.');
      case 'revoked':
        throw new Problem('key_revoked', 'This key has been revoked.');
      case 'accepted':
        if (authentication.scope.role !== 'platform') {
          return { ...authentication.scope, principal: `key:${authentication.keyId}` };
        }
        throw new Problem(
          'workspace_key_required',
          "This route needs a workspace's key, not the platform's.",
        );
    }
  }
}
