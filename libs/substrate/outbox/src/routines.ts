import { defineRoutine, type RowOf } from '@mailroom/database';

export const claimOutbox = defineRoutine(
  'claim_outbox',
  { token: 'uuid', limit: 'integer', claimSeconds: 'integer' },
  {
    eventId: 'uuid',
    eventType: 'text',
    workspaceId: 'uuid',
    jobId: 'uuid',
    kind: 'text',
    purpose: ['wake_up', 'needs_attention'],
    queue: 'text',
    correlationId: 'uuid',
  },
);
export type OutboxRow = RowOf<typeof claimOutbox.columns>;

export const renewOutboxClaim = defineRoutine(
  'renew_outbox_claim',
  { token: 'uuid', eventIds: 'json', claimSeconds: 'integer' },
  { eventId: 'uuid' },
);

export const finalizeOutbox = defineRoutine(
  'finalize_outbox',
  { token: 'uuid', results: 'json', graceSeconds: 'integer' },
  { eventId: 'uuid' },
);
