import { MailroomError } from '@mailroom/client';
import type { ReactNode } from 'react';
import { useResource } from '../data/use-resource';
import { useSession } from '../shell/session';

interface DocumentLinkProps {
  id: string;
  /** Makes it the name of a row that leads somewhere else. */
  to?: string;
}

/** The name of a document that is known only by its id. */
export function DocumentLink({ id, to }: DocumentLinkProps): ReactNode {
  const { client } = useSession();
  const { data, error } = useResource(
    id,
    (signal) => client.call('GET /v1/documents/{id}', { path: { id }, signal }),
    Infinity,
  );
  const gone = error instanceof MailroomError && error.status === 404;
  if (gone && to === undefined) return <span className="muted">A deleted document</span>;
  return (
    <a className={to && 'name'} href={to ?? `#/documents/${id}`}>
      <bdi>{data?.name ?? (gone ? 'A deleted document' : 'Document')}</bdi>
    </a>
  );
}
