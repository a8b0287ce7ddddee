import {
  defineRoutine,
  type Database,
  type Routine,
  type RowOf,
  type Shape,
} from '@mailroom/database';
import { DependencyUnavailable, pause } from '@mailroom/runtime';

/** The first parameters of every routine that acts for a running job. */
export const LEASE_KEY = { workspaceId: 'uuid', jobId: 'uuid', token: 'uuid' } as const;
export type LeaseKey = RowOf<typeof LEASE_KEY>;

export const renewLease = defineRoutine(
  'renew_lease',
  { ...LEASE_KEY, leaseSeconds: 'integer' },
  { held: 'boolean' },
);

export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';

  constructor() {
    super("The job's lease was lost, so its outcome belongs to another attempt.");
  }
}

// The rest of the lease is the handler's time to stop before anyone else can start.
const TRUSTED_SHARE = 0.9;
const RETRY_MS = 200;

/**
 * One attempt's authority over its job, renewed until it is released. SQL alone decides whether it
 * holds. Here only a monotonic clock is read, so a wrong wall clock changes nothing.
 */
export class Lease {
  private readonly loss = new AbortController();
  private expiry: NodeJS.Timeout | undefined;
  private renewal: NodeJS.Timeout | undefined;
  private released = false;

  /** `askedAt` is `performance.now()` from before the claim was sent: the lease is no older. */
  constructor(
    private readonly database: Database,
    private readonly key: LeaseKey,
    private readonly seconds: number,
    askedAt: number,
  ) {
    this.extendFrom(askedAt);
  }

  /** Aborts when SQL refuses a renewal, or shortly before the lease would end without one. */
  get signal(): AbortSignal {
    return this.loss.signal;
  }

  /**
   * Calls a routine under this lease's token. A database outage is waited out for up to one lease's
   * length; the token makes a repeated call harmless.
   */
  async call<Parameters extends Shape, Columns extends Shape>(
    routine: Routine<Parameters, Columns>,
    values: Omit<RowOf<Parameters>, keyof LeaseKey>,
  ): Promise<RowOf<Columns> | undefined> {
    return (await this.callForRows(routine, values))[0];
  }

  /** The same, for a routine that gives no row without the lease. It then throws LeaseLost. */
  async callOne<Parameters extends Shape, Columns extends Shape>(
    routine: Routine<Parameters, Columns>,
    values: Omit<RowOf<Parameters>, keyof LeaseKey>,
  ): Promise<RowOf<Columns>> {
    const row = await this.call(routine, values);
    if (row === undefined) throw new LeaseLost();
    return row;
  }

  /** The same, for a routine that answers with any number of rows. */
  async callForRows<Parameters extends Shape, Columns extends Shape>(
    routine: Routine<Parameters, Columns>,
    values: Omit<RowOf<Parameters>, keyof LeaseKey>,
  ): Promise<RowOf<Columns>[]> {
    for (let giveUpAt: number | undefined; ;) {
      this.signal.throwIfAborted();
      try {
        return await this.database.call(routine, {
          ...values,
          ...this.key,
        } as RowOf<Parameters>);
      } catch (error) {
        if (!(error instanceof DependencyUnavailable) || this.released) throw error;
        // Renewals may pass while this call never does, so losing the lease is no bound.
        giveUpAt ??= performance.now() + this.seconds * 1000;
        if (performance.now() > giveUpAt) throw error;
        await pause(RETRY_MS, this.signal);
      }
    }
  }

  release(): void {
    this.released = true;
    clearTimeout(this.expiry);
    clearTimeout(this.renewal);
  }

  private extendFrom(askedAt: number): void {
    if (this.released || this.signal.aborted) return;
    const untilShare = (share: number): number =>
      Math.max(0, askedAt + this.seconds * 1000 * share - performance.now());
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.lose(), untilShare(TRUSTED_SHARE));
    this.renewal = setTimeout(() => void this.renew(), untilShare(1 / 3));
  }

  private async renew(): Promise<void> {
    const askedAt = performance.now();
    try {
      const { held } = await this.database.callOne(renewLease, {
        ...this.key,
        leaseSeconds: this.seconds,
      });
      if (held) this.extendFrom(askedAt);
      else this.lose();
    } catch {
      // The expiry timer ends these tries.
      if (!this.released) this.renewal = setTimeout(() => void this.renew(), RETRY_MS);
    }
  }

  private lose(): void {
    if (!this.released) this.loss.abort(new LeaseLost());
    this.release();
  }
}
