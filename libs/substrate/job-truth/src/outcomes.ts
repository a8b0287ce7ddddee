import { defineRoutine } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';

export const failJob = defineRoutine(
  'fail_job',
  { ...LEASE_KEY, category: 'text', detail: 'text?', unanswered: 'boolean', retryInMs: 'integer?' },
  { outcome: ['retry_scheduled', 'given_up', 'lease_lost'] },
);

export const deferJob = defineRoutine(
  'defer_job',
  { ...LEASE_KEY, seconds: 'integer', reason: 'text' },
  { outcome: ['deferred', 'given_up', 'lease_lost'] },
);

// Not batched: a document's subscribers end at the same time, so their batches would wait for each other.
export const completeJob = defineRoutine(
  'complete_job',
  {
    ...LEASE_KEY,
    body: 'text?',
    skipReason: 'text?',
    skipDetail: 'text?',
    handlerRevision: 'integer',
  },
  { held: 'boolean' },
);

export const beginEffect = defineRoutine('begin_effect', LEASE_KEY, { held: 'boolean' });
