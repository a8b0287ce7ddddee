import { Database } from '@mailroom/database';
import { DependencyUnavailable } from '@mailroom/runtime';
import { findWorkspace } from '@mailroom/workspaces';
import {
  Injectable,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import type { Response } from 'express';
import { catchError, type Observable } from 'rxjs';
import { Problem } from '../http/problem';
import type { Caller } from './access';
import { workspaceInactive } from './workspace-state';

/** A slow request can outlast its workspace. A foreign key then refuses it, and that is no fault. */
@Injectable()
export class LateRequestInterceptor implements NestInterceptor {
  constructor(private readonly database: Database) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const caller = context.switchToHttp().getResponse<Response>().locals.caller as
      Caller | undefined;
    return next.handle().pipe(
      catchError(async (error: unknown) => {
        if (!caller || error instanceof Problem || error instanceof DependencyUnavailable)
          throw error;
        const workspace = await findWorkspace(this.database, caller.workspaceId).catch(
          () => undefined,
        );
        throw workspace?.state === 'deleted' ? workspaceInactive(workspace.state) : error;
      }),
    );
  }
}
