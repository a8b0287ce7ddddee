import type { RowOf } from '@mailroom/database';
import { unlessAborted } from '@mailroom/runtime';
import type { UploadLimits } from '@mailroom/storage';
import { DeferJob } from '../defer-job';
import { SkipJob, type Job } from '../handler';
import { childRoutines } from './routines';

const BACKLOG_WAIT_SECONDS = 15;

type Answer = Pick<RowOf<typeof childRoutines.complete.columns>, 'refusal' | 'detail'>;

/** Counts what a job yields. SQL holds the limits, and is asked whenever its last answer is used up. */
export class Room {
  private documents = 0;
  private bytes = 0;
  private free = { freeDocuments: 0, freeBytes: 0 };

  constructor(
    private readonly job: Job,
    private readonly limits: UploadLimits,
  ) {}

  async take(more: { documents?: number; bytes?: number }): Promise<void> {
    const documents = (this.documents += more.documents ?? 0);
    const bytes = (this.bytes += more.bytes ?? 0);
    if (documents <= this.free.freeDocuments && bytes <= this.free.freeBytes) return;

    const { storedBytes, backlog } = this.limits;
    const answer = await unlessAborted(
      this.job.lease.callOne(childRoutines.measureRoom, { documents, bytes, storedBytes, backlog }),
      this.job.signal,
    );
    throwIfRefused(answer);
    this.free = answer;
  }
}

export function throwIfRefused({ refusal, detail }: Answer): void {
  if (refusal === null) return;
  // The one limit that time lifts.
  if (refusal === 'backlog_full')
    throw new DeferJob({ seconds: BACKLOG_WAIT_SECONDS, reason: refusal });
  throw new SkipJob(refusal, detail ?? undefined);
}
