import { closeSync, openSync, writeFileSync } from 'node:fs';
import { Refusal } from '@mailroom/sandbox/child';
import type { Chunks } from './bytes';

const MAX_WRITTEN_BYTES = 2_000_000_000;

/** Writes the files that one document holds, within one limit for them all. */
export class Parts {
  constructor(
    private readonly newPath: () => string,
    private bytesLeft = MAX_WRITTEN_BYTES,
  ) {}

  /** Returns the part's path. Where there are no bytes, there is no part. */
  async write(chunks: Chunks): Promise<string | undefined> {
    let path: string | undefined;
    let descriptor: number | undefined;
    try {
      for await (const chunk of chunks) {
        if (chunk.length === 0) continue;
        this.bytesLeft -= chunk.length;
        if (this.bytesLeft < 0) throw new Refusal('limits_exceeded');
        path ??= this.newPath();
        descriptor ??= openSync(path, 'w');
        writeFileSync(descriptor, chunk);
      }
      return path;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
