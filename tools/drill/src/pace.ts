import type { Scan } from './checker/history';
import { numberOf } from './files';
import type { Plan } from './plan';

export const PACE_MS = 160;
/** Past the planned number, so many uploads a second only keep the last faults supplied with work. */
const TRICKLE_RATE = 5;
const BEHIND_MS = 8000;
/** With no scan for so long, a fault has stopped the scan-workers. */
const STOPPED_MS = 300;

/**
 * Behind a long backlog, a job that a fault has struck would be slow to come round again. Plain uploads
 * are cheap, so more may wait, and far more while the scans are stopped and the machine would be idle.
 */
const FULL = { clients: 8, backlog: 34, backlogIfStopped: 34 };
const MOSTLY_PLAIN = { clients: 24, backlog: 200, backlogIfStopped: 1500 };

/** Says how often each client may upload. */
export class Pace {
  private readonly load: typeof FULL;
  private progress = { scans: 0, scanned: 0, at: 0 };

  constructor(
    private readonly plan: Pick<Plan, 'uploads' | 'featuresEvery'>,
    private readonly scans: Scan[],
  ) {
    this.load = plan.featuresEvery === 1 ? FULL : MOSTLY_PLAIN;
  }

  get clients(): number {
    return this.load.clients;
  }

  /** `next` is the number of the next upload. */
  intervalMs(next: number, now: number): number {
    if (this.scans.length > this.progress.scans) {
      // The median, since a rescan is of an old file, and a quiet workspace's is ahead of the rest.
      const recent = this.scans.slice(-20).map(({ file }) => numberOf(file));
      const scanned = recent.sort((a, b) => a - b)[Math.floor(recent.length / 2)] ?? 0;
      this.progress = { scans: this.scans.length, scanned, at: now };
    }
    const { backlog, backlogIfStopped, clients } = this.load;
    const isStopped = now - this.progress.at > STOPPED_MS;
    if (next > this.progress.scanned + (isStopped ? backlogIfStopped : backlog)) return BEHIND_MS;
    return next < this.plan.uploads ? PACE_MS : (clients * 1000) / TRICKLE_RATE;
  }
}
