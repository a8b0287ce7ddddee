import { closeSync, openSync, readSync } from 'node:fs';

const WINDOW_BYTES = 256 * 1024;

/** A file from `start` on, piece by piece. Each piece repeats the last `overlap` bytes before it. */
export function* windowsOf(
  path: string,
  start = 0,
  overlap = 0,
): Iterable<{ offset: number; bytes: Buffer }> {
  const file = openSync(path, 'r');
  const buffer = Buffer.allocUnsafe(WINDOW_BYTES);
  try {
    for (let offset = start; ; offset += WINDOW_BYTES - overlap) {
      const length = readSync(file, buffer, 0, WINDOW_BYTES, offset);
      yield { offset, bytes: buffer.subarray(0, length) };
      if (length < WINDOW_BYTES) return;
    }
  } finally {
    closeSync(file);
  }
}
