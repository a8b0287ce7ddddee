const BATCH_SIZE = 500;

interface Waiter<Row> {
  resolve(row: Row | undefined): void;
  reject(error: unknown): void;
}

/**
 * Looks up what strangers name, many to a round trip and one round trip at a time. However many
 * names are made up, they take one connection.
 */
export class BatchedLookup<Row> {
  private readonly waiting = new Map<string, Waiter<Row>[]>();
  private isFetching = false;

  constructor(
    private readonly fetch: (names: string[]) => Promise<Row[]>,
    private readonly nameOf: (row: Row) => string,
  ) {}

  /** It never joins a round trip that is under way, so the answer is no older than the question. */
  find(name: string): Promise<Row | undefined> {
    return new Promise((resolve, reject) => {
      const waiters = this.waiting.get(name) ?? [];
      waiters.push({ resolve, reject });
      this.waiting.set(name, waiters);
      if (!this.isFetching) void this.fetchAll();
    });
  }

  private async fetchAll(): Promise<void> {
    this.isFetching = true;
    while (this.waiting.size > 0) {
      const batch = this.takeBatch();
      try {
        const rows = await this.fetch([...batch.keys()]);
        const found = new Map(rows.map((row) => [this.nameOf(row), row]));
        for (const [name, waiters] of batch) {
          for (const waiter of waiters) waiter.resolve(found.get(name));
        }
      } catch (error) {
        for (const waiter of [...batch.values()].flat()) waiter.reject(error);
      }
    }
    this.isFetching = false;
  }

  private takeBatch(): Map<string, Waiter<Row>[]> {
    const batch = new Map<string, Waiter<Row>[]>();
    for (const [name, waiters] of this.waiting) {
      if (batch.size === BATCH_SIZE) break;
      batch.set(name, waiters);
      this.waiting.delete(name);
    }
    return batch;
  }
}
