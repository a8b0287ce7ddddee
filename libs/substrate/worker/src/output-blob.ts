import { createHash } from 'node:crypto';
import { isUint8Array } from 'node:util/types';
import { LeaseLost } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import type { Job } from './handler';
import { outputRoutines } from './routines';

type Content = string | Uint8Array | AsyncIterable<Uint8Array | string>;

export const isWhole = (content: unknown): content is string | Uint8Array =>
  typeof content === 'string' || isUint8Array(content);

/** Each attempt writes under fresh names, so none can touch bytes that another has recorded. */
export async function reserveBlob({ lease, signal }: Job): Promise<string> {
  const { blobId } = await unlessAborted(lease.callOne(outputRoutines.reserveBlob, {}), signal);
  if (blobId === null) throw new LeaseLost();
  return blobId;
}

/** What a handler made, on its way to storage. It does not end once `signal` has aborted. */
export class MeasuredOutput implements AsyncIterable<Buffer> {
  private size = 0;
  private readonly hash = createHash('sha256');

  /** `admit` is told of each chunk and the size so far, and throws to refuse it. */
  constructor(
    private readonly content: Content,
    private readonly signal: AbortSignal,
    private readonly admit: (bytes: number, size: number) => void | Promise<void>,
  ) {}

  async *[Symbol.asyncIterator](): AsyncIterator<Buffer> {
    const { content, signal } = this;
    for await (const chunk of isWhole(content) ? [content] : content) {
      signal.throwIfAborted();
      // A copy, since a handler may fill the same buffer again.
      const bytes = Buffer.from(chunk);
      this.size += bytes.length;
      await this.admit(bytes.length, this.size);
      this.hash.update(bytes);
      yield bytes;
    }
    signal.throwIfAborted();
  }

  /** Call it once, after the last byte. */
  measurements(): { size: number; sha256: string } {
    return { size: this.size, sha256: this.hash.digest('hex') };
  }
}
