import { defineRoutine } from '@mailroom/database';

/** The database channel that hints at new work of a kind, while one of its workers is awake. */
export const jobsChannel = (kind: string): string => `mailroom_jobs_${kind}`;

export const pollJobs = defineRoutine(
  'poll_jobs',
  { kinds: 'json', awakeSeconds: 'integer' },
  { kind: 'text' },
);

export const takeJobs = defineRoutine(
  'take_jobs',
  {
    kind: 'text',
    count: 'integer',
    leaseSeconds: 'integer',
    afterWorkspaceId: 'uuid',
    afterLane: 'uuid',
    afterLowPriority: 'uuid',
    lowPriority: ['first', 'last', 'never'],
    skipped: 'json',
  },
  {
    /** As a message's claim would answer. It and the job's columns are null if none was found. */
    outcome: 'text?',
    workspaceId: 'uuid?',
    jobId: 'uuid?',
    eventId: 'uuid?',
    eventType: 'text?',
    leaseToken: 'uuid?',
    attempt: 'integer?',
    correlationId: 'uuid?',
    lane: 'uuid?',
    lowPriority: 'boolean?',
    more: 'boolean',
  },
);
