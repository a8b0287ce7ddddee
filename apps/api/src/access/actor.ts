import { AsyncLocalStorage } from 'node:async_hooks';
import { nameActor } from '@mailroom/audit';
import type { RequestHandler, Response } from 'express';
import type { LinkMaker } from '../links/link-signer';
import type { Caller } from './access';
import { onBehalfOf } from './on-behalf-of';

interface Admitted {
  caller?: Caller;
  platformPrincipal?: string;
  link?: LinkMaker;
}

const requests = new AsyncLocalStorage<{ actor?: string }>();

/** Whom the request under way acts for. */
export const currentActor = (): string | undefined => requests.getStore()?.actor;

/** Every event that a handler causes names whom AccessGuard let in, so no route can forget to. */
export const followActor: RequestHandler = (_, response, next) =>
  requests.run(response.locals, next);

export function actorOf({ locals, req: request }: Response): string | undefined {
  const { caller, platformPrincipal, link } = locals as Admitted;
  if (caller)
    return nameActor(caller.principal, {
      subject: caller.subject,
      onBehalfOf: onBehalfOf(request),
    });
  if (platformPrincipal)
    return nameActor(platformPrincipal, { via: 'platform', onBehalfOf: onBehalfOf(request) });
  // A link's holder is a stranger, so only what its maker said counts.
  return (
    link &&
    nameActor(link.keyId ? `key:${link.keyId}` : '', {
      via: 'link',
      subject: link.subject,
      onBehalfOf: link.onBehalfOf,
    })
  );
}
