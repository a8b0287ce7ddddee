import type { ChainLink } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { DocumentLink } from '../documents/document-link';
import { kindName } from '../jobs/job';
import { Badge, type Tone } from '../ui/badge';
import { formatNumber } from '../ui/format';
import { Card } from '../ui/layout';
import { whyNot } from './reasons';

const STEP = 20;
const DEEPEST_INDENT = 6;

const STATES: Record<ChainLink['status'], [Tone, string]> = {
  queued: ['plain', 'Waiting'],
  running: ['busy', 'Running'],
  succeeded: ['good', 'Done'],
  needs_attention: ['bad', 'Given up'],
  cancelled: ['plain', 'Cancelled'],
};

function stateOf({ status, reason, code }: ChainLink): [Tone, string] {
  if (code === 'retried' || code === 'dismissed') return ['plain', 'Settled'];
  return status === 'succeeded' && reason !== null ? ['plain', 'Skipped'] : STATES[status];
}

/** Each job under the one that led to it, across the document and those that were made from it. */
export function Chain({
  chain,
  documentId,
}: {
  chain: ChainLink[];
  documentId: string;
}): ReactNode {
  const [shown, setShown] = useState(STEP);
  if (chain.length < 2) return null;
  const documentOf = new Map(chain.map((link) => [link.jobId, link.documentId]));
  const links = chain.filter((link, index) => index < shown || link.late);

  const row = (link: ChainLink): ReactNode => {
    const [tone, state] = stateOf(link);
    const before = documentOf.get(link.causeJobId ?? '') ?? documentId;
    return (
      <li
        key={link.jobId}
        className="row spread"
        style={{ marginLeft: `${0.75 * Math.min(link.depth, DEEPEST_INDENT)}rem` }}
      >
        <p>
          {kindName(link.kind)}
          {link.documentId !== null && link.documentId !== before && (
            <>
              {' of '}
              <DocumentLink id={link.documentId} />
            </>
          )}
          {link.startedBy === 'request' && <small> · on request</small>}
          {link.late && <small className="detail">The chain waits for this.</small>}
          {link.reason !== null && link.status === 'succeeded' && (
            <small className="detail">{whyNot(link.reason)}</small>
          )}
        </p>
        <Badge tone={tone}>{state}</Badge>
      </li>
    );
  };
  return (
    <Card title="What led to what">
      <ol className="chain">{links.map(row)}</ol>
      {links.length < chain.length && (
        <button type="button" onClick={() => setShown(2 * shown)}>
          Show more of the {formatNumber(chain.length)} jobs
        </button>
      )}
    </Card>
  );
}
