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

/** Keeps an upload's row alive until `stop`. A small upload ends before the first renewal. */
export class UploadLease {
  workspaceDeleted = false;
  private readonly loss = new AbortController();
  private readonly renewals: NodeJS.Timeout;
  private expiry: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly reservation: Reservation,
  ) {
    const everyMs = (reservation.leaseSeconds * 1000) / RENEWALS_PER_LEASE;
    this.renewals = setInterval(() => void this.renew(), everyMs);
    this.trustFrom(reservation.askedAt);
  }

  /** Aborts when SQL refuses a renewal, or shortly before the lease would end without one. */
  get signal(): AbortSignal {
    return this.loss.signal;
  }

  stop(): void {
    this.stopped = true;
    clearInterval(this.renewals);
    clearTimeout(this.expiry);
  }

  private trustFrom(askedAt: number): void {
    const trustedMs = this.reservation.leaseSeconds * 1000 * TRUSTED_SHARE;
    const leftMs = askedAt + trustedMs - performance.now();
    clearTimeout(this.expiry);
    if (leftMs > 0) this.expiry = setTimeout(() => this.lose(), leftMs);
    else this.lose();
  }

  private async renew(): Promise<void> {
    const [{ workspaceId, blobId, leaseSeconds }, askedAt] = [this.reservation, performance.now()];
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
