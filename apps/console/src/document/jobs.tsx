import type { ReactNode } from 'react';
import { JobBadge, isOpen, kindName } from '../jobs/job';
import { Card } from '../ui/layout';
import { PagedList } from '../ui/paged-list';
import { Table } from '../ui/table';
import { Time } from '../ui/time';
import { whyNot } from './reasons';

/** What a member sees in place of the journey, which needs an admin. */
export function Jobs({ documentId }: { documentId: string }): ReactNode {
  return (
    <Card title="Jobs">
      <PagedList
        route="GET /v1/jobs"
        limit={10}
        input={{ query: { documentId } }}
        isLive={isOpen}
        empty={<p className="muted">Its jobs have aged out.</p>}
      >
        {(jobs) => (
          <Table
            label="Jobs"
            items={jobs}
            keyOf={({ id }) => id}
            columns={{
              Job: ({ kind, status, lastError }) => (
                <>
                  <strong>{kindName(kind)}</strong>{' '}
                  {lastError && status !== 'succeeded' && (
                    <small>{whyNot(lastError.category)}</small>
                  )}
                </>
              ),
              Status: (job) => <JobBadge job={job} />,
              Attempts: ({ attempts, maxAttempts }) => `${attempts} of ${maxAttempts}`,
              Queued: ({ createdAt }) => <Time at={createdAt} />,
            }}
          />
        )}
      </PagedList>
    </Card>
  );
}
