import { randomUUID } from 'node:crypto';
import { NO_LANE, claimRoutine, failJob, pollJobs, takeJobs } from '@mailroom/job-truth';
import type { RowOf } from '@mailroom/database';
import type { LeaseKey } from '@mailroom/lease';
import { claimOutbox, finalizeOutbox, type OutboxRow } from '@mailroom/outbox';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { LONG_AGO, type TestSystem } from '@mailroom/testing';

type ClaimArguments = RowOf<typeof claimRoutine.parameters>;
type TakeArguments = RowOf<typeof takeJobs.parameters>;
type FailArguments = RowOf<typeof failJob.parameters>;

export const VERDICT = {
  status: 'clean',
  reason: null,
  signature: null,
  etag: '"0x1"',
  engineName: 'clamav',
  engineVersion: '1',
  signatureVersion: null,
  contentType: null,
  activeContent: null,
} as const;

export const FAILURE = { category: 'test_error', detail: null, unanswered: false, retryInMs: 0 };

const TAKE: TakeArguments = {
  kind: 'scan',
  count: 1,
  leaseSeconds: 600,
  lowPriority: 'last',
  skipped: [],
  afterWorkspaceId: NO_LANE,
  afterLane: NO_LANE,
  afterLowPriority: NO_LANE,
};

/** The calls that the apps make, each under that app's real login, with no app in between. */
export class RoutineCalls {
  constructor(private readonly system: TestSystem) {}

  async claim(
    jobId: string,
    overrides: Partial<ClaimArguments> = {},
    app = `${overrides.kind ?? 'scan'}-worker`,
  ): Promise<RowOf<typeof claimRoutine.columns>> {
    const message = await this.system.wakeUp(jobId);
    const values = {
      ...message,
      jobId,
      kind: 'scan',
      leaseSeconds: 600,
      alone: true,
      hasRoom: true,
      ...overrides,
    };
    return (await this.system.as(app)).callOne(claimRoutine, values);
  }

  /** A direct claim, by a worker that has just started. */
  async take(
    overrides: Partial<TakeArguments> = {},
    app = `${overrides.kind ?? 'scan'}-worker`,
  ): Promise<RowOf<typeof takeJobs.columns>> {
    return (await this.system.as(app)).callOne(takeJobs, { ...TAKE, ...overrides });
  }

  async takeUpTo(
    count: number,
    overrides: Partial<TakeArguments> = {},
  ): Promise<RowOf<typeof takeJobs.columns>[]> {
    return (await this.system.as('scan-worker')).call(takeJobs, { ...TAKE, ...overrides, count });
  }

  /** The scan-worker's poll. Says whether it was told of work. */
  async poll(awakeSeconds = 600): Promise<boolean> {
    const worker = await this.system.as('scan-worker');
    return (await worker.call(pollJobs, { kinds: ['scan'], awakeSeconds })).length > 0;
  }

  async lease(jobId: string, kind = 'scan'): Promise<LeaseKey> {
    const { outcome, leaseToken: token } = await this.claim(jobId, { kind });
    if (token === null) throw new Error(`The claim answered ${outcome}.`);
    return { workspaceId: (await this.system.wakeUp(jobId)).workspaceId, jobId, token };
  }

  /** What a worker that dies leaves behind, some time later. */
  async crash(jobId: string): Promise<LeaseKey> {
    const lease = await this.lease(jobId);
    await this.expire(jobId);
    return lease;
  }

  expire(jobId: string): Promise<void> {
    return this.system.tables.update('job', { lease_until: LONG_AGO }, { id: jobId });
  }

  async fail(
    lease: LeaseKey,
    overrides: Partial<FailArguments> = {},
    app = 'scan-worker',
  ): Promise<string> {
    const worker = await this.system.as(app);
    return (await worker.callOne(failJob, { ...lease, ...FAILURE, ...overrides })).outcome;
  }

  /** Takes a scan job from its claim to its verdict. */
  async scan(
    jobId: string,
    status: 'clean' | 'malicious' | 'unscannable' = 'clean',
  ): Promise<LeaseKey> {
    const worker = await this.system.as('scan-worker');
    const lease = await this.lease(jobId);
    const reason = { clean: null, malicious: 'malware_found', unscannable: 'encrypted' }[status];
    await worker.call(beginScan, lease);
    await worker.call(recordVerdict, { ...lease, ...VERDICT, status, reason });
    return lease;
  }

  async claimRows(token = randomUUID(), limit = 100): Promise<OutboxRow[]> {
    const values = { token, limit, claimSeconds: 600 };
    return (await this.system.as('dispatcher')).call(claimOutbox, values);
  }

  async finalize(token: string, rows: OutboxRow[], error: string | null = null): Promise<string[]> {
    const results = rows.map(({ eventId }) => ({ eventId, error }));
    const dispatcher = await this.system.as('dispatcher');
    const recorded = await dispatcher.call(finalizeOutbox, { token, results, graceSeconds: 600 });
    return recorded.map(({ eventId }) => eventId);
  }

  /** One round of a dispatcher whose every send ends the same way. */
  async dispatch(error: string | null = null): Promise<OutboxRow[]> {
    const token = randomUUID();
    const rows = await this.claimRows(token);
    await this.finalize(token, rows, error);
    return rows;
  }
}
