import { Refusal } from '@mailroom/sandbox/child';
import { rethrowUnlessDamage } from '../activity';
import type { Parser } from './syntax';

/** Objects that overlap are each parsed to their end, which a hostile file could make quadratic. */
export class Effort {
  private bytesLeft: number;

  constructor(fileSize: number) {
    this.bytesLeft = 4 * fileSize + 10_000_000;
  }

  spend(bytes: number): void {
    this.bytesLeft -= bytes;
    if (this.bytesLeft < 0) throw new Refusal('limits_exceeded');
  }

  /** Undefined if the source is damaged. */
  parse<T>(parser: Parser, read: () => T): T | undefined {
    const start = parser.at;
    try {
      return read();
    } catch (error) {
      rethrowUnlessDamage(error);
      return undefined;
    } finally {
      this.spend(parser.at - start);
    }
  }
}
