import type { ReactNode } from 'react';
import { DocumentLink } from '../../documents/document-link';
import { Badge } from '../../ui/badge';
import { useChoice } from '../../ui/choices';
import { Card } from '../../ui/layout';
import { Name } from '../../ui/name';
import { PagedList } from '../../ui/paged-list';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';
import { useDestinations } from '../destinations/use-destinations';
import { StepOutcomes } from './step-outcomes';

const FILTERS = { '': 'All runs', succeeded: 'No step failed', failed: 'A step failed' };

export function RunList({ automationId }: { automationId?: string }): ReactNode {
  const { nameOf } = useDestinations();
  const [status, choice] = useChoice('status', 'Show', FILTERS);
  const filter = { automationId, status: status || undefined };

  return (
    <Card title="Runs" actions={choice}>
      <PagedList
        route="GET /v1/automation-runs"
        limit={10}
        input={{ query: filter }}
        isLive={({ steps }) => steps.some(({ delivery }) => delivery?.status === 'pending')}
        empty={
          <Empty icon="bolt" title={status ? 'No such runs' : 'No runs yet'}>
            {!status &&
              'A rule that is on runs for files that arrive from then on, if they match it.'}
          </Empty>
        }
      >
        {(runs) => (
          <ul className="rows">
            {runs.map((run) => (
              <li key={run.id} className="run">
                <div className="row">
                  <span>
                    <strong>
                      <Name>{run.automationName}</Name>
                    </strong>{' '}
                    on <DocumentLink id={run.documentId} />, version {run.versionNumber}
                  </span>
                  {run.status === 'failed' && <Badge tone="bad">A step failed</Badge>}
                  <small>
                    <Time at={run.createdAt} />
                  </small>
                </div>
                <StepOutcomes steps={run.steps} nameOf={nameOf} />
              </li>
            ))}
          </ul>
        )}
      </PagedList>
    </Card>
  );
}
