import type { ReportDecision } from '@mailroom/client';
import type { ReactNode } from 'react';
import { DocumentLink } from '../documents/document-link';
import { Badge } from '../ui/badge';
import { useChoice } from '../ui/choices';
import { Card } from '../ui/layout';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { Time } from '../ui/time';
import { DECISION_REASONS, OUTCOME_TONES } from './wording';

const FILTERS = { '': 'All decisions', Allowed: 'Allowed', Denied: 'Denied', Deferred: 'Deferred' };

const COLUMNS: Record<string, (decision: ReportDecision) => ReactNode> = {
  'Report on': ({ resourceId, jobId, reasonCode }) => (
    <>
      <DocumentLink id={resourceId} to={jobId ? `/reports/${jobId}` : `/documents/${resourceId}`} />
      <small className="detail">{DECISION_REASONS[reasonCode]}</small>
    </>
  ),
  Outcome: ({ outcome }) => <Badge tone={OUTCOME_TONES[outcome]}>{outcome}</Badge>,
  Decided: ({ stage }) => (stage === 'request' ? 'At the request' : 'Again, by the worker'),
  When: ({ evaluatedAt }) => <Time at={evaluatedAt} />,
};

export function DecisionList(): ReactNode {
  const [outcome, choice] = useChoice('outcome', 'Show', FILTERS);
  return (
    <Card title="Decisions" actions={choice}>
      <PagedList
        route="GET /v1/report-decisions"
        input={{ query: { outcome: outcome || undefined } }}
        empty={
          <Empty
            icon="report"
            title={outcome ? `No request was ${outcome.toLowerCase()}` : 'No decisions yet'}
          >
            Every request is allowed, denied or deferred, and each decision is kept here.
          </Empty>
        }
      >
        {(items) => (
          <Table label="Decisions" items={items} columns={COLUMNS} keyOf={({ id }) => id} />
        )}
      </PagedList>
    </Card>
  );
}
