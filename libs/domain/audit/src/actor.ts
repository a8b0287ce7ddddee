import type { TrailRow } from './routines';

export const ACTOR_TYPES = ['key', 'token', 'link', 'platform', 'operator', 'rule', 'app'] as const;

/** What the API knows of a caller beyond its principal. Events store it, so a field keeps its meaning. */
interface ActorDetail {
  via?: 'link' | 'platform';
  subject?: string;
  onBehalfOf?: string;
}

export interface Actor {
  type: (typeof ACTOR_TYPES)[number];
  keyId: string | null;
  subject: string | null;
  onBehalfOf: string | null;
}

/** As the routine `current_actor` reads it. */
export function nameActor(principal: string, { via, subject, onBehalfOf }: ActorDetail): string {
  const detail = JSON.stringify({ via, subject, onBehalfOf });
  return detail === '{}' ? principal : `${principal} ${detail}`;
}

export function actorOf(row: TrailRow): Actor {
  const { via, subject, onBehalfOf } = JSON.parse(row.actorDetail ?? '{}') as ActorDetail;
  return {
    type: via ?? typeOf(row),
    keyId: /^key:(.+)/.exec(row.actor)?.[1] ?? null,
    subject: subject ?? null,
    onBehalfOf: onBehalfOf ?? null,
  };
}

function typeOf({ actor, action, kind }: TrailRow): Actor['type'] {
  if (actor.startsWith('key:')) return 'key';
  if (actor.startsWith('oidc:')) return 'token';
  if (actor === 'operator') return 'operator';
  // No app asks for an output but on a rule's step.
  return kind === 'automation' || action === 'document.output_requested' ? 'rule' : 'app';
}
