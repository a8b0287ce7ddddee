import { LONG_AGO, type Row } from '@mailroom/testing';

const IN_AN_HOUR = new Date(Date.now() + 3_600_000).toISOString();
export const OLD_TOKEN = '00000000-0000-4000-8000-00000000000a';
export const MAX_ATTEMPTS = 3;

/** How a scan's rows differ from those of a new upload, and what must become of it. */
export interface OldState {
  version?: Row;
  job?: Row;
  outbox?: Row;
  hasMessage?: boolean;
  ends: [status: string, attempts: number, verdict: string];
}

const running = (attempts: number, until: string): Omit<OldState, 'ends'> => ({
  version: { security_status: 'scanning' },
  job: {
    status: 'running',
    attempts,
    started_at: LONG_AGO,
    lease_token: OLD_TOKEN,
    lease_until: until,
  },
  outbox: { status: 'done', sends: 1, dispatched_at: LONG_AGO },
});

/** What apps leave behind, in the columns of version 0005. Every later version must take these. */
export const OLD_STATES: Record<string, OldState> = {
  'in the backlog': { ends: ['succeeded', 1, 'clean'] },
  'pending in the outbox': { outbox: { status: 'pending' }, ends: ['succeeded', 1, 'clean'] },
  'claimed by a dead dispatcher': {
    outbox: { status: 'pending', claim_token: OLD_TOKEN, claim_until: LONG_AGO },
    ends: ['succeeded', 1, 'clean'],
  },
  // It is not due to be sent again, so only its old message can wake it.
  'on the queue': {
    outbox: { status: 'dispatched', sends: 1, dispatched_at: LONG_AGO, due_at: IN_AN_HOUR },
    hasMessage: true,
    ends: ['succeeded', 1, 'clean'],
  },
  'waiting to be retried': {
    version: { security_status: 'scanning' },
    job: { attempts: 1, started_at: LONG_AGO, last_error_category: 'timeout', unanswered: true },
    ends: ['succeeded', 2, 'clean'],
  },
  'under an expired lease': { ...running(1, LONG_AGO), ends: ['succeeded', 2, 'clean'] },
  'under an expired last lease': {
    ...running(MAX_ATTEMPTS, LONG_AGO),
    ends: ['needs_attention', MAX_ATTEMPTS, 'failed'],
  },
  // A new worker would call it clean. The verdict shows that the lease's holder gave it.
  'under a live lease': {
    ...running(1, IN_AN_HOUR),
    hasMessage: true,
    ends: ['succeeded', 1, 'unscannable'],
  },
  finished: {
    version: {
      security_status: 'unscannable',
      reason: 'encrypted',
      engine_name: 'clamav',
      scanned_at: LONG_AGO,
    },
    job: { status: 'succeeded', attempts: 1, started_at: LONG_AGO, finished_at: LONG_AGO },
    outbox: { status: 'done', sends: 1, dispatched_at: LONG_AGO },
    hasMessage: true,
    ends: ['succeeded', 1, 'unscannable'],
  },
};
