import type { ClaimedJob } from '@mailroom/job-truth';

type RunningJob = Pick<ClaimedJob, 'kind' | 'workspaceId' | 'lane' | 'lowPriority'>;

/** Whose jobs may not have the next slot. */
export interface Restriction {
  /** Ids of workspaces and lanes. */
  skipped: string[];
  mayRunLowPriority: boolean;
}

/**
 * A running job cannot be stopped to make room, so the last quarter of the slots is kept for those who
 * have none: for a lane with nothing running, and the last half of these for such a workspace.
 */
export class FairShare {
  /** How many slots are kept. */
  private readonly reserve: number;
  private readonly running = new Set<RunningJob>();

  /** Only a direct claim can choose whose job is next, so a worker that makes none keeps no slots. */
  constructor(
    private readonly capacity: number,
    keepsSlots = true,
  ) {
    this.reserve = keepsSlots && capacity > 1 ? Math.ceil(capacity / 4) : 0;
  }

  /** How many of the free slots are outside the kept ones, and so may go to any job. */
  openSlots(free: number): number {
    return Math.max(0, free - this.reserve);
  }

  enter(job: RunningJob): void {
    this.running.add(job);
  }

  leave(job: RunningJob): void {
    this.running.delete(job);
  }

  /** Undefined while any job may start. */
  restrictionOn(kind: string): Restriction | undefined {
    const free = this.capacity - this.running.size;
    if (this.openSlots(free) > 0) return undefined;

    // A backfill must not keep its own workspace's uploads out.
    const usual = [...this.running].filter(({ lowPriority }) => !lowPriority);
    const lanes = usual.filter((job) => job.kind === kind).map(({ lane }) => lane);
    const workspaces = free > this.reserve / 2 ? [] : usual.map(({ workspaceId }) => workspaceId);
    return {
      skipped: [...new Set([...lanes, ...workspaces])],
      mayRunLowPriority: usual.length === this.running.size,
    };
  }
}
