import type { DiagnosedJob, Overview } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { DocumentLink } from '../documents/document-link';
import { Cause } from '../jobs/cause';
import { kindName } from '../jobs/job';
import { JobActions } from '../jobs/job-actions';
import { Badge } from '../ui/badge';
import { formatNumber, plural } from '../ui/format';
import { Card } from '../ui/layout';
import { Notice } from '../ui/states';
import { Time } from '../ui/time';

const SHOWN_AT_FIRST = 5;

/** Kinds of work that stand still, then jobs that were given up. */
export function Attention({ overview }: { overview: Overview }): ReactNode {
  const [all, showAll] = useState(false);
  const { items, total } = overview.needsAttention;
  const stuck = overview.backlog.filter((kind) => kind.stuck);
  if (stuck.length + total === 0) {
    return (
      <Notice tone="good">
        <strong>Nothing needs attention.</strong> No work is stuck, and no alert is open.
      </Notice>
    );
  }

  const shown = all ? items : items.slice(0, SHOWN_AT_FIRST);
  const more = total > shown.length && (
    <>
      <small>
        The newest {shown.length} of {formatNumber(total)}
      </small>
      {!all && (
        <button type="button" onClick={() => showAll(true)}>
          Show more
        </button>
      )}
    </>
  );
  return (
    <Card title="Needs attention" actions={more}>
      <ul className="rows attention">
        {stuck.map(({ kind, queued, running, oldestAt, diagnosis }) => (
          <li key={kind}>
            <div className="row">
              <Badge tone="warn">{kindName(kind)} stuck</Badge>
              <small>
                {plural(queued + running, 'job')}, the oldest queued <Time at={oldestAt} />
              </small>
            </div>
            <Cause diagnosis={diagnosis} />
          </li>
        ))}
        {shown.map((job) => (
          <GivenUp key={job.id} job={job} />
        ))}
      </ul>
    </Card>
  );
}

export function CannotTell(): ReactNode {
  return (
    <Notice tone="warn">
      <strong>The console cannot tell whether work is stuck.</strong> It will, once it can read the
      overview again.
    </Notice>
  );
}

function GivenUp({ job }: { job: DiagnosedJob }): ReactNode {
  return (
    <li className="row spread">
      <div>
        <div className="row">
          <Badge tone="bad">{kindName(job.kind)} given up</Badge>
          {job.documentId && <DocumentLink id={job.documentId} />}
          <small>
            <Time at={job.finishedAt ?? job.createdAt} />
          </small>
        </div>
        <Cause diagnosis={job.diagnosis} kind={job.kind} />
      </div>
      <JobActions job={job} />
    </li>
  );
}
