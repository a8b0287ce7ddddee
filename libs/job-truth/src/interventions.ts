import { defineRoutine } from '@mailroom/database';

const JOB_KEY = { workspaceId: 'uuid', jobId: 'uuid' } as const;

export const cancelJob = defineRoutine('cancel_job', JOB_KEY, {
  outcome: ['cancelled', 'dismissed', 'not_found', 'already_ended', 'must_finish'],
});

/**
 * `jobId` is the successor, for `retried` and `already_retried`. The other outcomes are `not_found`,
 * `not_failed`, `document_deleted`, `outcome_unknown`, and whatever a kind's `onRetry` refuses with.
 */
export const retryJob = defineRoutine(
  'retry_job',
  { ...JOB_KEY, correlationId: 'uuid' },
  { outcome: 'text', jobId: 'uuid?' },
);
