interface Waiter {
  size: number;
  admit(): void;
}

/** Bounds the jobs that run at once. Turns go in order, so one that needs all slots gets them. */
export class Slots {
  private taken = 0;
  private readonly waiters: Waiter[] = [];

  constructor(
    private readonly capacity: number,
    private readonly onRelease: () => void,
  ) {}

  get free(): number {
    return this.isAwaited ? 0 : this.capacity - this.taken;
  }

  get isAwaited(): boolean {
    return this.waiters.length > 0;
  }

  /** Takes one that is free now, and returns its release. The caller knows of that, so none is told. */
  take(): () => void {
    this.taken += 1;
    return () => {
      this.taken -= 1;
      this.admitWaiters();
    };
  }

  async hold<Result>(share: 'one' | 'all', work: () => Promise<Result>): Promise<Result> {
    const size = share === 'one' ? 1 : this.capacity;
    await new Promise<void>((admit) => {
      this.waiters.push({ size, admit });
      this.admitWaiters();
    });
    try {
      return await work();
    } finally {
      this.taken -= size;
      this.admitWaiters();
      this.onRelease();
    }
  }

  private admitWaiters(): void {
    for (let next = this.waiters[0]; next; next = this.waiters[0]) {
      if (this.taken + next.size > this.capacity) return;
      this.taken += next.size;
      this.waiters.shift();
      next.admit();
    }
  }
}
