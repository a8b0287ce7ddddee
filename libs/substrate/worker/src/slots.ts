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
    return this.waiters.length > 0 ? 0 : this.capacity - this.taken;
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
