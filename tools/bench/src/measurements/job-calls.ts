// A job's way through SQL alone, with no document, queue or scanner.
import { randomUUID } from 'node:crypto';
import { batched, defineRoutine, type RowOf } from '@mailroom/database';
import { NO_LANE, takeJobs } from '@mailroom/job-truth';
import { LEASE_KEY, type LeaseKey } from '@mailroom/lease';
import { claimOutbox, finalizeOutbox, type OutboxRow } from '@mailroom/outbox';
import type { BareDatabase } from '../contenders/bare-database';

// Every routine that an app may call to start or end a job does a feature's work too.
const BARE_ROUTINES = `
  CREATE FUNCTION mailroom.enqueue_bare_job(p_workspace_id uuid) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
  BEGIN
    PERFORM enter_workspace(p_workspace_id);
    PERFORM enqueue_job(p_workspace_id, ordered_id(), 'scan', 'bare', NULL, NULL,
      gen_random_uuid(), NULL);
  END $$;
  CREATE FUNCTION mailroom.finish_bare_job(p_workspace_id uuid, p_job_id uuid, p_token uuid,
    OUT held boolean)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
  DECLARE
    v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  BEGIN
    held := v_job.id IS NOT NULL;
    IF held THEN PERFORM finish_job(v_job, 'succeeded'); END IF;
  END $$;
  GRANT EXECUTE ON FUNCTION mailroom.enqueue_bare_job TO mailroom_api;
  GRANT EXECUTE ON FUNCTION mailroom.finish_bare_job TO mailroom_worker`;

// Batched, as accept_upload and record_verdict are.
const enqueueJob = batched(defineRoutine('enqueue_bare_job', { workspaceId: 'uuid' }, {}));
const finishJob = batched(defineRoutine('finish_bare_job', LEASE_KEY, { held: 'boolean' }));

const TAKE: RowOf<typeof takeJobs.parameters> = {
  kind: 'scan',
  count: 1,
  leaseSeconds: 30,
  lowPriority: 'last',
  skipped: [],
  afterWorkspaceId: NO_LANE,
  afterLane: NO_LANE,
  afterLowPriority: NO_LANE,
};

function leaseOf(row: RowOf<typeof takeJobs.columns> | undefined): LeaseKey | undefined {
  const { workspaceId, jobId, leaseToken: token } = row ?? {};
  return workspaceId && jobId && token ? { workspaceId, jobId, token } : undefined;
}

export class JobCalls {
  private constructor(private readonly database: BareDatabase) {}

  static async on(database: BareDatabase): Promise<JobCalls> {
    await database.owner.query(BARE_ROUTINES);
    return new JobCalls(database);
  }

  async enqueue(): Promise<void> {
    await this.database.api.call(enqueueJob, { workspaceId: this.database.workspaceId });
  }

  /** One round of a dispatcher, whose sends take no time. */
  async dispatch(): Promise<OutboxRow[]> {
    const { dispatcher } = this.database;
    const claim = { token: randomUUID(), graceSeconds: 3600 };
    const rows = await dispatcher.call(claimOutbox, { ...claim, limit: 32, claimSeconds: 10 });
    const results = rows.map(({ eventId }) => ({ eventId, error: null }));
    if (rows.length > 0) await dispatcher.call(finalizeOutbox, { ...claim, results });
    return rows;
  }

  async take(): Promise<LeaseKey | undefined> {
    return leaseOf(await this.database.scanner.callOne(takeJobs, TAKE));
  }

  async finish(lease: LeaseKey): Promise<void> {
    const { held } = await this.database.scanner.callOne(finishJob, lease);
    if (!held) throw new Error('A job lost its lease.');
  }

  async takeUpTo(count: number): Promise<LeaseKey[]> {
    // As a worker remembers whose turn it was.
    const afterWorkspaceId = this.database.workspaceId;
    const rows = await this.database.scanner.call(takeJobs, { ...TAKE, afterWorkspaceId, count });
    return rows.flatMap((row) => leaseOf(row) ?? []);
  }
}
