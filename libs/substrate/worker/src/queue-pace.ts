const QUIET_AFTER_POLLS = 10;
const QUIET_SLOWDOWN = 5;
const LONGEST_WAIT_MS = 60_000;

/** How long to leave a queue between two polls. A hint still wakes its worker at once. */
export class QueuePace {
  private emptyPolls = 0;

  constructor(private readonly directClaims: boolean) {}

  /** A queue that is sent to is in use, even if other replicas get its messages. */
  noteHint(): void {
    this.emptyPolls = Math.min(this.emptyPolls, QUIET_AFTER_POLLS - 1);
  }

  waitAfter(received: number, pollMs: number): number {
    this.emptyPolls = received > 0 ? 0 : this.emptyPolls + 1;
    const quietPolls = this.emptyPolls - QUIET_AFTER_POLLS;
    if (quietPolls < 0) return pollMs;
    const quietMs = pollMs * QUIET_SLOWDOWN;
    // No job waits for its message then, and the queue is read only to be cleared.
    return this.directClaims ? Math.min(quietMs * 2 ** quietPolls, LONGEST_WAIT_MS) : quietMs;
  }
}
