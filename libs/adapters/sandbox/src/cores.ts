/** A worker's cores, which its files take in turn. */
export class Cores {
  private busy = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly count: number) {}

  get hasIdle(): boolean {
    return this.busy < this.count;
  }

  /** Urgent work starts at once, and the next in turn waits for it. */
  async use<Result>(work: () => Promise<Result>, { urgent = false } = {}): Promise<Result> {
    if (urgent || this.hasIdle) this.busy++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.busy > this.count ? undefined : this.waiting.shift();
      if (next) next();
      else this.busy--;
    }
  }
}
