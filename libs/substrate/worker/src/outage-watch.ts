import {
  DependencyUnavailable,
  backoffMs,
  pause,
  unlessAborted,
  type Health,
} from '@mailroom/runtime';

export type Probe = (signal: AbortSignal) => Promise<unknown>;

const PROBE_BACKOFF = { firstMs: 250, capMs: 3000 };

/** Keeps a worker from spending attempts while something that every job needs is down. */
export class OutageWatch {
  private suspicions = 0;
  private cleared = 0;
  private probing: Promise<void> | undefined;
  private down: string | undefined;

  constructor(
    private readonly probes: Probe[],
    private readonly health: Health,
    private readonly stopping: AbortSignal,
  ) {}

  /** Something failed. Nothing may be claimed until a probe that starts after now has passed. */
  suspect(): void {
    this.suspicions += 1;
  }

  get isClear(): boolean {
    return this.cleared >= this.suspicions;
  }

  /** Resolves when work may be claimed, or the worker is stopping. */
  async allClear(): Promise<void> {
    while (!this.isClear && !this.stopping.aborted) {
      this.probing ??= this.probeUntilPassed().finally(() => (this.probing = undefined));
      await this.probing;
    }
  }

  /** One round of every probe. Any error but an outage, such as an unsafe scanner, is thrown. */
  async probe(): Promise<boolean> {
    const suspicions = this.suspicions;
    let outage: DependencyUnavailable | undefined;
    try {
      for (const probe of this.probes) await unlessAborted(probe(this.stopping), this.stopping);
      this.cleared = suspicions;
    } catch (error) {
      if (this.stopping.aborted) return false;
      if (!(error instanceof DependencyUnavailable)) throw error;
      outage = error;
    }
    if (outage) this.health.markDown(outage.dependency, outage);
    if (this.down !== undefined && this.down !== outage?.dependency) this.health.markUp(this.down);
    this.down = outage?.dependency;
    return outage === undefined;
  }

  private async probeUntilPassed(): Promise<void> {
    for (let failures = 1; !this.stopping.aborted && !(await this.probe()); failures += 1) {
      await pause(backoffMs(failures, PROBE_BACKOFF), this.stopping);
    }
  }
}
