import { Database } from '@mailroom/database';
import { KeyAuthenticator, findWorkspace } from '@mailroom/workspaces';
import {
  Injectable,
  type CanActivate,
  type ExecutionContext,
  type OnModuleInit,
} from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import type { Response } from 'express';
import { SignatureVerifier } from '../deliveries/signature-verifier';
import { Problem } from '../http/problem';
import { LinkSigner } from '../links/link-signer';
import { UploadAdmission } from '../uploads/admission';
import { adminRequired, declarationOf, type Caller } from './access';
import { actorOf } from './actor';
import { workspaceUnknown } from './oidc/claims';
import { TokenVerifier } from './oidc/token-verifier';
import { undeclaredError, undeclaredRoutes } from './undeclared-routes';
import { requireActive, workspaceInactive } from './workspace-state';

type Identity = Caller | { role: 'platform'; principal: string; keyId?: string };

/** Lets in only the audience that a route declares with `@OpenTo`. */
@Injectable()
export class AccessGuard implements CanActivate, OnModuleInit {
  private readonly keys: KeyAuthenticator;

  constructor(
    private readonly database: Database,
    private readonly tokens: TokenVerifier,
    private readonly admission: UploadAdmission,
    private readonly links: LinkSigner,
    private readonly signatures: SignatureVerifier,
    private readonly modules: ModulesContainer,
  ) {
    this.keys = new KeyAuthenticator(database);
  }

  onModuleInit(): void {
    const undeclared = undeclaredRoutes(this.modules);
    if (undeclared.length > 0) throw undeclaredError(undeclared.join(', '));
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const response = context.switchToHttp().getResponse<Response>();
    await this.admit(context, response);
    response.locals.actor = actorOf(response);
    return true;
  }

  private async admit(context: ExecutionContext, response: Response): Promise<void> {
    const { locals, req: request } = response;
    const handler = context.getHandler();
    const declared = declarationOf(handler);
    if (!declared) throw undeclaredError(`${context.getClass().name}.${handler.name}`);
    const { audience, action } = declared;
    switch (audience) {
      case 'anyone':
        return;
      case 'upload link holder':
        locals.link = this.links.verify('upload', String(request.params.token));
        return;
      case 'resume link holder':
        locals.link = this.links.verify('resume', String(request.params.token));
        return;
      case 'download link holder':
        locals.link = this.links.verify('download', String(request.params.token));
        return;
      case 'signature holder':
        locals.signedMessage = await this.signatures.verify(request);
        return;
      case 'member':
      case 'admin': {
        const identity = await this.identify(response);
        if (identity.role === 'platform') {
          throw new Problem(
            'workspace_key_required',
            "This route needs a workspace's key, not the platform's.",
          );
        }
        if (audience === 'admin' && identity.role !== 'admin') throw adminRequired(action);
        locals.caller = identity;
        return;
      }
      case 'platform': {
        const identity = await this.identify(response);
        if (identity.role !== 'platform') {
          throw new Problem(
            'platform_key_required',
            'This route needs a platform key. `mailroom key create --platform` makes one.',
          );
        }
        locals.platformPrincipal = identity.principal;
        return;
      }
    }
  }

  private identify(response: Response): Promise<Identity> {
    const bearer = /^Bearer +(\S+)$/i.exec(response.req.headers.authorization ?? '')?.[1];
    if (bearer === undefined)
      throw new Problem('key_missing', 'Send the header `Authorization: Bearer KEY`.');
    // A JWT always has dots, and a key never.
    if (bearer.includes('.')) return this.byToken(bearer, response);

    const owner = this.keys.lastOwnerOf(bearer);
    return owner === undefined
      ? this.admission.checkUnfamiliar(bearer, response, () => this.byKey(bearer))
      : this.admission.check(owner, response, () => this.byKey(bearer));
  }

  private async byToken(token: string, response: Response): Promise<Caller> {
    // The signature first, so that a made-up token takes neither a slot nor a connection.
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
