import { createHash } from 'node:crypto';

/** A repeatable stream of choices. Each user names its own, so timing cannot shift another's. */
export class Random {
  private draws = 0;

  constructor(private readonly name: string) {}

  /** A whole number from 0 to just under the limit. */
  below(limit: number): number {
    return this.bytes(6).readUIntBE(0, 6) % limit;
  }

  bytes(length: number): Buffer {
    const hash = createHash('shake128', { outputLength: length });
    return hash.update(`${this.name}/${this.draws++}`).digest();
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
