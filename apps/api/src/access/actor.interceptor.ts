import { AsyncLocalStorage } from 'node:async_hooks';
import {
  Injectable,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import type { Response } from 'express';
import type { Observable } from 'rxjs';
import type { Caller } from './access';

interface Admitted {
  caller?: Caller;
  platformPrincipal?: string;
  link?: { keyId?: string };
}

const actors = new AsyncLocalStorage<string | undefined>();

/** Whom the request under way acts for. */
export const currentActor = (): string | undefined => actors.getStore();

/** Every event that a handler causes names whom AccessGuard let in, so no route can forget to. */
@Injectable()
export class ActorInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const { caller, platformPrincipal, link } = context.switchToHttp().getResponse<Response>()
      .locals as Admitted;
    const actor = caller?.principal ?? platformPrincipal ?? (link?.keyId && `key:${link.keyId}`);
    return actors.run(actor, () => next.handle());
  }
}
