/** Shares out a number of slots. No holder takes more than it leaves, so there is room for the next. */
export class ConcurrencyLimit {
  private readonly held = new Map<string, number>();

  constructor(
    private free: number,
    private readonly mostEach = Infinity,
  ) {}

  /** Holds a slot while `work` runs, or throws the refusal. */
  async hold<Result>(
    holder: string,
    refusal: () => Error,
    work: () => Promise<Result>,
  ): Promise<Result> {
    if ((this.held.get(holder) ?? 0) >= Math.min(this.free, this.mostEach)) throw refusal();
    this.count(holder, 1);
    try {
      return await work();
    } finally {
      this.count(holder, -1);
    }
  }

  private count(holder: string, change: 1 | -1): void {
    const slots = (this.held.get(holder) ?? 0) + change;
    if (slots === 0) this.held.delete(holder);
    else this.held.set(holder, slots);
    this.free -= change;
  }
}
