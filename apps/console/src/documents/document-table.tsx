import { hasVerdict, type Document } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead } from '../data/use-resource';
import { Cause, isStuck } from '../jobs/cause';
import { href } from '../shell/address';
import { useSession } from '../shell/session';
import { Badge } from '../ui/badge';
import { formatBytes, plural } from '../ui/format';
import { visible } from '../ui/name';
import { Notice } from '../ui/states';
import { Table } from '../ui/table';
import { Time } from '../ui/time';
import { useSelection } from './bulk/selection';
import { SelectionBar } from './bulk/selection-bar';
import { DocumentLink } from './document-link';
import { DownloadButton } from './download-button';
import type { Filter } from './filters';
import { Marked } from './marked';
import { Tags } from './tags';
import { Thumbnail } from './thumbnail';
import { VerdictBadge } from './verdict';

interface DocumentTableProps {
  documents: Document[];
  filter: Filter;
}

export function DocumentTable({ documents, filter }: DocumentTableProps): ReactNode {
  const { isAdmin } = useSession();
  const selection = useSelection(filter, documents);
  const waiting = documents.filter((document) => !hasVerdict(document));
  const oldest = waiting.at(-1);
  return (
    <>
      <p role="status" className="unseen">
        {plural(documents.length, 'document')} shown, {waiting.length} waiting for a verdict.
      </p>
      {isAdmin && oldest && <WhyWaiting id={oldest.id} />}
      <SelectionBar selection={selection} documents={documents} />
      <Table
        label="Documents"
        items={documents}
        keyOf={({ id }) => id}
        columns={{
          Name: (document) => (
            <div className="titled">
              <input
                type="checkbox"
                aria-label={`Select ${visible(document.name)}`}
                checked={selection.selected.has(document.id)}
                onChange={({ nativeEvent }) =>
                  selection.toggle(document, (nativeEvent as MouseEvent).shiftKey)
                }
              />
              <Thumbnail document={document} />
              <Title document={document} q={filter.q} />
            </div>
          ),
          Verdict: ({ currentVersion }) => <VerdictBadge version={currentVersion} />,
          Size: ({ currentVersion }) => formatBytes(currentVersion.size),
          Added: ({ createdAt }) => <Time at={createdAt} />,
          Actions: (document) => (
            <DownloadButton document={document} label={`Download ${visible(document.name)}`} />
          ),
        }}
      />
    </>
  );
}

function Title({ document, q }: { document: Document; q: string | undefined }): ReactNode {
  const { id, name, tags, match, parentId, legalHold } = document;
  const to = href(`/documents/${id}`, match && { page: String(match.page), q });
  return (
    <div className="row">
      <Link className="name" to={to}>
        <Marked q={q} anyPart>
          {name}
        </Marked>
      </Link>
      {legalHold && <Badge tone="warn">Legal hold</Badge>}
      <Tags tags={tags} most={3} />
      {parentId && (
        <p className="parent">
          Made from <DocumentLink id={parentId} />
        </p>
      )}
      {match && (
        <p className="match">
          <Link to={to}>Page {match.page}</Link> <Marked q={q}>{match.snippet}</Marked>
        </p>
      )}
    </div>
  );
}

function WhyWaiting({ id }: { id: string }): ReactNode {
  const { data } = useRead(
    'GET /v1/documents/{id}/explain',
    { path: { id }, query: { limit: 1 } },
    2000,
  );
  if (data === undefined || !isStuck(data.diagnosis)) return null;
  return (
    <Notice tone="warn" role="status">
      <Cause diagnosis={data.diagnosis} />
    </Notice>
  );
}
