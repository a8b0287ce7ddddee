import type { RowOf } from '@mailroom/database';
import { NO_LANE, type takeJobs } from '@mailroom/job-truth';
import type { Restriction } from './fair-share';
import type { Kind } from './worker-context';

type TakeRequest = RowOf<typeof takeJobs.parameters>;
export type TakeAnswer = RowOf<typeof takeJobs.columns>;

/** Work of low priority gets one claim in this many, so that it never starves. */
const LOW_PRIORITY_EVERY = 16;

/** What one worker remembers of a kind between its direct claims: whose turn it is, and whether to ask. */
export class KindTurn {
  /** SQL has due jobs, as far as is known. They may all be over a cap or a share. */
  hasWork = false;
  /** Something has changed since the last claim that found nothing. */
  worthAsking = false;
  /** The last turn went all the way round, so no other lane had a job that could start. */
  hasOneLane = false;
  private after = { afterWorkspaceId: NO_LANE, afterLane: NO_LANE, afterLowPriority: NO_LANE };
  private usualInARow = 0;

  constructor(readonly kind: Kind) {}

  /** For up to `slots` jobs. News that comes while the request is on its way is kept for the next. */
  request(slots: number, leaseSeconds: number, restriction: Restriction | undefined): TakeRequest {
    this.hasWork = false;
    this.worthAsking = false;
    const { skipped = [], mayRunLowPriority = true } = restriction ?? {};
    const isItsTurn = mayRunLowPriority && this.usualInARow >= LOW_PRIORITY_EVERY - 1;
    if (isItsTurn) this.usualInARow = 0;
    const lowPriority = isItsTurn ? 'first' : restriction ? 'never' : 'last';
    // A request ends where low priority's next turn begins.
    const count = Math.max(1, Math.min(slots, LOW_PRIORITY_EVERY - 1 - this.usualInARow));
    return { kind: this.kind.kind, count, leaseSeconds, ...this.after, lowPriority, skipped };
  }

  note({ workspaceId, lane, lowPriority }: TakeAnswer): void {
    if (workspaceId === null || lane === null) return;
    const { afterWorkspaceId, afterLane } = this.after;
    this.hasOneLane = !lowPriority && workspaceId === afterWorkspaceId && lane === afterLane;
    this.usualInARow = lowPriority ? 0 : this.usualInARow + 1;
    if (lowPriority) this.after.afterLowPriority = workspaceId;
    else Object.assign(this.after, { afterWorkspaceId: workspaceId, afterLane: lane });
  }
}
