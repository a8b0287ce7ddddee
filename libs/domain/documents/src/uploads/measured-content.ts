import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SNIFFED_BYTES, sniffContentType } from '@mailroom/inspection';

export interface Measurements {
  size: number;
  sha256: string;
  /** Provisional: the scan tells it from the whole file. */
  contentType: string;
}

/** Passes an upload's bytes through, and learns on the way what SQL must know about them. */
export class MeasuredContent implements AsyncIterable<Buffer> {
  size = 0;
  hasEnded = false;
  private readonly hash = createHash('sha256');
  private readonly head: Buffer[] = [];
  private contentType: Promise<string> | undefined;

  /** Once `signal` has aborted, it gives no more bytes and never ends. */
  constructor(
    private readonly source: AsyncIterable<Buffer>,
    private readonly signal?: AbortSignal,
  ) {}

  async *[Symbol.asyncIterator](): AsyncIterator<Buffer> {
    for await (const chunk of this.source) {
      this.signal?.throwIfAborted();
      this.measure(chunk);
      yield chunk;
    }
    this.signal?.throwIfAborted();
    this.hasEnded = true;
    // Storage has its request by then, so this is done while we wait for the answer.
    this.contentType = nextTurn().then(() => this.sniff());
    // Nobody awaits it if the write fails.
    this.contentType.catch(() => undefined);
  }

  /** Reads the content without keeping it. */
  async discard(): Promise<void> {
    for await (const chunk of this.source) this.measure(chunk);
  }

  /** Call it once, after the last byte. */
  async measurements(): Promise<Measurements> {
    return {
      size: this.size,
      sha256: this.hash.digest('hex'),
      contentType: await (this.contentType ?? this.sniff()),
    };
  }

  private sniff(): Promise<string> {
    return sniffContentType(Buffer.concat(this.head, Math.min(this.size, SNIFFED_BYTES)));
  }

  private measure(chunk: Buffer): void {
    if (this.size < SNIFFED_BYTES) this.head.push(chunk);
    this.hash.update(chunk);
    this.size += chunk.length;
  }
}
