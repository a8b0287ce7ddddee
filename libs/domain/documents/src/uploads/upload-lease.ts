import type { Database } from '@mailroom/database';
import { DependencyUnavailable } from '@mailroom/runtime';
import type { Reservation } from './reservations';
import { uploadRoutines } from './routines';

// The rest of the lease is for a write that was broken off to land or fail.
const TRUSTED_SHARE = 0.8;
// Often, so that an upload outlasts a short outage, and soon hears of its workspace's deletion.
const RENEWALS_PER_LEASE = 6;

/** The sender should try again, as after any outage. */
export const leaseExpired = (): Error =>
  new DependencyUnavailable('database', "an upload's lease ran out");

const wholeMsUntil = (time: number): number => Math.max(0, Math.floor(time - performance.now()));

/** Keeps an upload's row alive until `stop`. A small upload ends before the first renewal. */
export class UploadLease {
  workspaceDeleted = false;
  private readonly loss = new AbortController();
  private renewal: NodeJS.Timeout | undefined;
  private expiry: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly reservation: Reservation,
  ) {
    this.renewAfter(reservation.askedAt);
    this.trustFrom(reservation.askedAt);
  }

  /** Aborts when SQL refuses a renewal, or shortly before the lease would end without one. */
  get signal(): AbortSignal {
    return this.loss.signal;
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.renewal);
    clearTimeout(this.expiry);
  }

  /** Counted from when the row was last asked for, since it may have lain spare for a while. */
  private renewAfter(askedAt: number): void {
    const dueAt = askedAt + (this.reservation.leaseSeconds * 1000) / RENEWALS_PER_LEASE;
    this.renewal = setTimeout(() => void this.renew(), wholeMsUntil(dueAt));
  }

  private trustFrom(askedAt: number): void {
    const trustedMs = this.reservation.leaseSeconds * 1000 * TRUSTED_SHARE;
    const leftMs = wholeMsUntil(askedAt + trustedMs);
    clearTimeout(this.expiry);
    if (leftMs > 0) this.expiry = setTimeout(() => this.lose(), leftMs);
    else this.lose();
  }

  private async renew(): Promise<void> {
    const { workspaceId, blobId, leaseSeconds } = this.reservation;
    const askedAt = performance.now();
    this.renewAfter(askedAt);
    const answer = await this.database
      .callOne(uploadRoutines.renew, { workspaceId, blobId, leaseSeconds })
      // The expiry ends these tries.
      .catch(() => undefined);
    if (answer === undefined || this.stopped) return;
    this.workspaceDeleted = answer.outcome === 'deleted';
    if (answer.outcome === 'renewed') this.trustFrom(askedAt);
    else this.lose();
  }

  private lose(): void {
    this.stop();
    this.loss.abort(leaseExpired());
  }
}
