import { Database } from '@mailroom/database';
import { authenticateKey, findWorkspace } from '@mailroom/workspaces';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Response } from 'express';
import { Problem } from '../http/problem';
import { UploadAdmission } from '../uploads/admission';
import { NO_KEY, PLATFORM_KEY, type Caller } from './access';
import { workspaceUnknown } from './oidc/claims';
import { TokenVerifier } from './oidc/token-verifier';
import { requireActive, workspaceInactive } from './workspace-state';

type Identity = Caller | { role: 'platform'; principal: string };

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly database: Database,
    private readonly tokens: TokenVerifier,
    private readonly admission: UploadAdmission,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<true | undefined>(NO_KEY, context.getClass())) return true;
    const response = context.switchToHttp().getResponse<Response>();
    const bearer = /^Bearer +(\S+)$/i.exec(response.req.headers.authorization ?? '')?.[1];
    if (bearer === undefined)
      throw new Problem('key_missing', 'Send the header `Authorization: Bearer KEY`.');
    const identity = await this.admission.check(bearer, response, () => this.identify(bearer));

    if (this.reflector.get<true | undefined>(PLATFORM_KEY, context.getClass())) {
      if (identity.role !== 'platform') {
        throw new Problem(
          'platform_key_required',
          'This route needs a platform key. `mailroom key create --platform` makes one.',
        );
      }
      response.locals.platformPrincipal = identity.principal;
    } else if (identity.role === 'platform') {
      throw new Problem(
        'workspace_key_required',
        "This route needs a workspace's key, not the platform's.",
      );
    } else {
      response.locals.caller = identity;
    }
    return true;
  }

  private identify(bearer: string): Promise<Identity> {
    // A JWT always has dots, and a key never.
    return bearer.includes('.') ? this.byToken(bearer) : this.byKey(bearer);
  }

  private async byToken(token: string): Promise<Caller> {
    const caller = await this.tokens.verify(token);
    const workspace = await findWorkspace(this.database, caller.workspaceId);
    if (workspace === undefined) throw workspaceUnknown();
    requireActive(workspace.state);
    // As SQL spells it: blob names are made from the id, and a claim may be in upper case.
    return { ...caller, workspaceId: workspace.id };
  }

  private async byKey(key: string): Promise<Identity> {
    const authentication = await authenticateKey(this.database, key);
    switch (authentication.outcome) {
      case 'unknown':
        throw new Problem('key_invalid', 'This key is not known.');
      case 'revoked':
        throw new Problem('key_revoked', 'This key has been revoked.');
      case 'suspended':
      case 'deleted':
        throw workspaceInactive(authentication.outcome);
      case 'accepted':
        return { ...authentication.scope, principal: `key:${authentication.keyId}` };
    }
  }
}
