import type { DiagnosedJob } from '@mailroom/client';
import type { ReactNode } from 'react';
import { useSession } from '../shell/session';
import { ActionButton } from '../ui/controls';
import { isOpen, kindName } from './job';

/** Only what the diagnosis offers. */
export function JobActions({ job }: { job: DiagnosedJob }): ReactNode {
  const { client } = useSession();
  const { actions } = job.diagnosis;
  const path = { id: job.id };
  const confirm = {
    title: `Cancel this ${kindName(job.kind).toLowerCase()} job?`,
    body: `Its work is left undone${job.kind === 'scan' ? ', and the file stays blocked' : ''}.`,
    submit: 'Cancel the job',
  };
  if (actions.length === 0) return null;
  return (
    <div className="row">
      {actions.includes('retry') && (
        <ActionButton
          run={(intent) => client.call('POST /v1/jobs/{id}/retry', { path, ...intent })}
          done="The job is queued again."
        >
          Retry
        </ActionButton>
      )}
      {actions.includes('cancel') && (
        <ActionButton
          run={() => client.call('POST /v1/jobs/{id}/cancel', { path })}
          done={isOpen(job) ? 'The job is cancelled.' : 'The alert is dismissed.'}
          confirm={isOpen(job) ? confirm : undefined}
        >
          {isOpen(job) ? 'Cancel' : 'Cancel and dismiss'}
        </ActionButton>
      )}
    </div>
  );
}
