import type { AuditEvent } from '@mailroom/client';
import type { ReactNode } from 'react';
import { useDestinations } from '../automations/destinations/use-destinations';
import { RuleLink } from '../automations/rules/rule-link';
import { DocumentLink } from '../documents/document-link';
import { whyBlocked } from '../documents/verdict';
import { kindName } from '../jobs/job';
import { Name } from '../ui/name';
import { PagedList } from '../ui/paged-list';
import { Time } from '../ui/time';
import './audit.css';
import { describeAction, describeActor, describeRetention, shortId } from './wording';

export type AuditFilter = Partial<Record<'documentId' | 'action' | 'since' | 'until', string>>;

interface AuditEventsProps {
  filter: AuditFilter;
  /** On that document's own page, where no event needs to name it. */
  withinDocument?: boolean;
  limit?: number;
  empty?: ReactNode;
}

/** Who did what, newest first. Only an admin may read it. */
export function AuditEvents(props: AuditEventsProps): ReactNode {
  const { filter, withinDocument, limit, empty } = props;
  return (
    <PagedList
      route="GET /v1/audit-events"
      input={{ query: filter }}
      limit={limit}
      empty={empty ?? <p className="muted">Nothing is recorded.</p>}
    >
      {(events) => (
        <ul className="rows">
          {events.map((event) => (
            <li key={event.id} className="audit-event">
              <p>
                <strong>{describeAction(event)}</strong>
                {!withinDocument && event.documentId !== null && (
                  <>
                    {' · '}
                    <DocumentLink id={event.documentId} />
                  </>
                )}
                {event.version !== null && ` · version ${event.version}`}
                <small className="detail">
                  <Particulars event={event} />
                </small>
                <Actor actor={event.actor} />
              </p>
              <small>
                <Time at={event.at} exact />
              </small>
            </li>
          ))}
        </ul>
      )}
    </PagedList>
  );
}

function Actor({ actor }: Pick<AuditEvent, 'actor'>): ReactNode {
  return (
    <small className="detail" title={actor.keyId ?? undefined}>
      By <Name>{describeActor(actor)}</Name>
      {actor.onBehalfOf !== null && (
        <>
          , acting for <Name>{actor.onBehalfOf}</Name>
        </>
      )}
    </small>
  );
}

function Particulars({
  event: { action, code, detail, targetId },
}: {
  event: AuditEvent;
}): ReactNode {
  if (action === 'document_version.blocked') return whyBlocked({ reason: detail });
  if (action === 'retention_policy.updated') return code && describeRetention(code);
  if (action === 'document.downloaded' && code === 'output') return detail && kindName(detail);
  if (targetId === null) return null;
  if (action.startsWith('key.')) return `The key ${shortId(targetId)}`;
  if (action.startsWith('destination.')) return <DestinationName id={targetId} />;
  if (action.startsWith('automation.')) {
    return <RuleLink id={targetId} unknown={`The rule ${shortId(targetId)}`} />;
  }
  return null;
}

function DestinationName({ id }: { id: string }): ReactNode {
  const name = useDestinations().data?.find((one) => one.id === id)?.name;
  return <Name>{name ?? `The destination ${shortId(id)}`}</Name>;
}
