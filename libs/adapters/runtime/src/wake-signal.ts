/**
 * Under load a loop that answered every hint would make a round trip for each row. This gap lets a
 * round serve several, and delays nothing on a quiet system.
 */
export const HINT_GAP_MS = 20;
/** One hint may stand for several transactions, and some of them commit just after it. */
export const HINT_RECHECK_MS = 40;
const RECHECK_GROWTH = 4;
// While rings come in crowds, a longer gap saves a tenth of the whole pipeline's processor time.
const CROWDED_GAPS = 2.5;

/** Wakes one polling loop early. A ring while the loop is busy is kept for its next wait. */
export class WakeSignal {
  private rings = 0;
  private nextAnswerAt = -Infinity;
  private longestWaitMs = Infinity;
  private wake: (() => void) | undefined;
  private heeded: AbortSignal | undefined;

  /**
   * Rings are answered no more often than once in `gapMs`. The wait after a ring lasts `recheckMs`
   * at most, and that bound grows with each wait that no ring ends.
   */
  constructor(
    private readonly gapMs = 0,
    private readonly recheckMs = Infinity,
  ) {}

  readonly ring = (): void => {
    this.rings += 1;
    this.wake?.();
  };

  async wait(ms: number, signal: AbortSignal): Promise<void> {
    // Once for the loop's life: a listener costs an idle process more than its timer does.
    if (signal !== this.heeded) signal.addEventListener('abort', () => this.wake?.());
    this.heeded = signal;
    if (this.rings === 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.wake = undefined;
          resolve();
        };
        const timer = setTimeout(wake, Math.max(0, Math.min(ms, this.longestWaitMs)));
        this.wake = wake;
      });
    }
    this.longestWaitMs = this.rings === 0 ? this.longestWaitMs * RECHECK_GROWTH : this.recheckMs;
    if (this.rings === 0) return;
    const earlyMs = this.nextAnswerAt - performance.now();
    if (earlyMs >= 1) await new Promise((resolve) => setTimeout(resolve, earlyMs));
    this.nextAnswerAt = performance.now() + this.gapMs * (this.rings > 1 ? CROWDED_GAPS : 1);
    this.rings = 0;
  }
}
