import { defineRoutine, type Database, type RowOf } from '@mailroom/database';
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
    hasRoom: 'boolean',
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
    lane: 'uuid?',
    lowPriority: 'boolean?',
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
  /** False only asks what to do with the message, and starts nothing. True unless given. */
  hasRoom?: boolean;
}

/** A job under a fresh lease. */
export interface ClaimedJob {
  kind: string;
  workspaceId: string;
  jobId: string;
  eventType: string;
  correlationId: string;
  attempt: number;
  lease: Lease;
  /** What its speed depends on: a destination's id, or else its workspace's. */
  lane: string;
  lowPriority: boolean;
}

/** SQL's answer to a wake-up. The order of its checks is in routines/jobs/claim_locked_job.sql. */
export type Claim =
  | { outcome: 'poison' }
  | { outcome: 'finished' | 'not_now' | 'given_up' | 'run_alone'; correlationId: string }
  | { outcome: 'leased_elsewhere'; correlationId: string; waitSeconds: number }
  | ({ outcome: 'claimed' } & ClaimedJob);

export async function claimJob(database: Database, request: ClaimRequest): Promise<Claim> {
  const askedAt = performance.now();
  const row = await database.callOne(claimRoutine, { hasRoom: true, ...request });
  const { outcome, correlationId } = row;
  if (outcome === 'poison' || correlationId === null) return { outcome: 'poison' };
  if (outcome === 'leased_elsewhere')
    return { outcome, correlationId, waitSeconds: row.waitSeconds ?? 1 };
  if (outcome !== 'claimed') return { outcome, correlationId };

  return { outcome, ...claimedJob(database, { ...request, correlationId }, row, askedAt) };
}

export const NO_LANE = '00000000-0000-0000-0000-000000000000';

export function claimedJob(
  database: Database,
  job: Omit<ClaimRequest, 'alone'> & { correlationId: string },
  row: Pick<RowOf<typeof claimRoutine.columns>, 'leaseToken' | 'attempt' | 'lane' | 'lowPriority'>,
  askedAt: number,
): ClaimedJob {
  const { kind, workspaceId, jobId, eventType, correlationId, leaseSeconds } = job;
  const { leaseToken: token, attempt, lane } = row;
  if (token === null || attempt === null) throw new Error('A claim came without a lease.');
  return {
    kind,
    workspaceId,
    jobId,
    eventType,
    correlationId,
    attempt,
    lease: new Lease(database, { workspaceId, jobId, token }, leaseSeconds, askedAt),
    lane: lane === null || lane === NO_LANE ? workspaceId : lane,
    lowPriority: row.lowPriority === true,
  };
}
