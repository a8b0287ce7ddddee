import { Database } from '@mailroom/database';
import { authenticateKey } from '@mailroom/workspaces';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Response } from 'express';
import { Problem } from '../http/problem';
import { NO_KEY, type Caller } from './access';

@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly database: Database,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<true | undefined>(NO_KEY, context.getClass())) return true;
    const response = context.switchToHttp().getResponse<Response>();
    response.locals.caller = await this.identify(response.req.headers.authorization ?? '');
    return true;
  }

  private async identify(authorization: string): Promise<Caller> {
    const key = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (key === undefined)
      throw new Problem('key_missing', 'Send the header `Authorization: Bearer KEY`.');

    const authentication = await authenticateKey(this.database, key);
    switch (authentication.outcome) {
      case 'unknown':
        throw new Problem('key_invalid', 'This key is not known.');
      case 'revoked':
        throw new Problem('key_revoked', 'This key has been revoked.');
      case 'accepted':
        if (authentication.scope.role !== 'platform') return authentication.scope;
        throw new Problem(
          'workspace_key_required',
          "This route needs a workspace's key, not the platform's.",
        );
    }
  }
}
