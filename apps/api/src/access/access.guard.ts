import { Database } from '@mailroom/database';
import { KeyAuthenticator, findWorkspace } from '@mailroom/workspaces';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Response } from 'express';
import { Problem } from '../http/problem';
import { UploadAdmission } from '../uploads/admission';
import { NO_KEY, PLATFORM_KEY, type Caller } from './access';
import { workspaceUnknown } from './oidc/claims';
import { TokenVerifier } from './oidc/token-verifier';
import { requireActive, workspaceInactive } from './workspace-state';

type Identity = Caller | { role: 'platform'; principal: string; keyId?: string };

@Injectable()
export class AccessGuard implements CanActivate {
  private readonly keys: KeyAuthenticator;

  constructor(
    private readonly database: Database,
    private readonly tokens: TokenVerifier,
    private readonly admission: UploadAdmission,
    private readonly reflector: Reflector,
  ) {
    this.keys = new KeyAuthenticator(database);
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<true | undefined>(NO_KEY, context.getClass())) return true;
    const response = context.switchToHttp().getResponse<Response>();
    const bearer = /^Bearer +(\S+)$/i.exec(response.req.headers.authorization ?? '')?.[1];
    if (bearer === undefined)
      throw new Problem('key_missing', 'Send the header `Authorization: Bearer KEY`.');
    const identity = await this.identify(bearer, response);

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

  private identify(bearer: string, response: Response): Promise<Identity> {
    // A JWT always has dots, and a key never.
    if (bearer.includes('.')) return this.byToken(bearer, response);

    const owner = this.keys.lastOwnerOf(bearer);
    return owner === undefined
      ? this.admission.checkUnfamiliar(bearer, response, () => this.byKey(bearer))
      : this.admission.check(owner, response, () => this.byKey(bearer));
  }

  private async byToken(token: string, response: Response): Promise<Caller> {
    // The signature first, so that a made-up token takes neither a place nor a connection.
    const caller = await this.tokens.verify(token);
    const workspace = await this.admission.check(caller.workspaceId.toLowerCase(), response, () =>
      findWorkspace(this.database, caller.workspaceId),
    );
    if (workspace === undefined) throw workspaceUnknown();
    requireActive(workspace.state);
    // As SQL spells it: blob names are made from the id, and a claim may be in upper case.
    return { ...caller, workspaceId: workspace.id };
  }

  private async byKey(key: string): Promise<Identity> {
    const authentication = await this.keys.authenticate(key);
    switch (authentication.outcome) {
      case 'unknown':
        throw new Problem('key_invalid', 'This key is not known.');
      case 'revoked':
        throw new Problem('key_revoked', 'This key has been revoked.');
      case 'suspended':
      case 'deleted':
        throw workspaceInactive(authentication.outcome);
      case 'accepted': {
        const { scope, keyId } = authentication;
        return { ...scope, keyId, principal: `key:${keyId}` };
      }
    }
  }
}
