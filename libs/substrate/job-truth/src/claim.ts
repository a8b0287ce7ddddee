import { defineRoutine, type Database } from '@mailroom/database';
import { Lease } from '@mailroom/lease';

export const claimRoutine = defineRoutine(
  'claim_job',
  {
    kind: 'text',
    workspaceId: 'uuid',
    jobId: 'uuid',
    eventId: 'uuid',
    eventType: 'text',
    leaseSeconds: 'integer',
    alone: 'boolean',
  },
  {
    outcome: [
      'poison',
      'finished',
      'leased_elsewhere',
      'not_now',
      'given_up',
      'run_alone',
      'claimed',
    ],
    leaseToken: 'uuid?',
    attempt: 'integer?',
    correlationId: 'uuid?',
    waitSeconds: 'integer?',
  },
);

export interface ClaimRequest {
  kind: string;
  workspaceId: string;
  jobId: string;
  eventId: string;
  eventType: string;
  leaseSeconds: number;
  /** The caller is running nothing else, and has just seen its dependencies work. */
  alone: boolean;
}

/** SQL's answer to a wake-up. The order of its checks is in routines/jobs/claim_job.sql. */
export type Claim =
  | { outcome: 'poison' }
  | { outcome: 'finished' | 'not_now' | 'given_up' | 'run_alone'; correlationId: string }
  | { outcome: 'leased_elsewhere'; correlationId: string; waitSeconds: number }
  | { outcome: 'claimed'; correlationId: string; attempt: number; lease: Lease };

export async function claimJob(database: Database, request: ClaimRequest): Promise<Claim> {
  const askedAt = performance.now();
  const row = await database.callOne(claimRoutine, request);
  const { outcome, correlationId } = row;
  if (outcome === 'poison' || correlationId === null) return { outcome: 'poison' };
  if (outcome === 'leased_elsewhere')
    return { outcome, correlationId, waitSeconds: row.waitSeconds ?? 1 };
  if (outcome !== 'claimed') return { outcome, correlationId };

  if (row.leaseToken === null || row.attempt === null)
    throw new Error('A claim came without a lease.');
  const key = { workspaceId: request.workspaceId, jobId: request.jobId, token: row.leaseToken };
  const lease = new Lease(database, key, request.leaseSeconds, askedAt);
  return { outcome, correlationId, attempt: row.attempt, lease };
}
