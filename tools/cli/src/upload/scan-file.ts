import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { basename } from 'node:path';
import { describeError } from '@mailroom/runtime';
import { FileFailure, type ApiClient, type Document } from './api-client';
import { documentName } from './document-name';

const CHUNK_BYTES = 256 * 1024;

/** Streams one file from disk to the API, and waits for its verdict. */
export async function scanFile(
  api: ApiClient,
  path: Buffer,
  onSent: (bytes: number) => void,
): Promise<Document> {
  // Without O_NONBLOCK, a file that has since been replaced by a FIFO would never open.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(unreadable);
  try {
    const { size } = await file.stat();
    const name = documentName(basename(path.toString()));
    return await api.scan({ name, size, open: () => chunks(file, size, onSent) });
  } finally {
    await file.close();
  }
}

/** Exactly `size` bytes, or a failure: a verdict about part of a file would mislead. */
async function* chunks(
  file: FileHandle,
  size: number,
  onSent: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  for (let position = 0; ;) {
    // One byte more than is left, to notice a file that has grown before the last chunk goes out.
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position) + 1);
    const { bytesRead } = await file.read({ buffer: chunk, position }).catch(unreadable);
    const length = chunk.length - 1;
    const isLast = position + length === size;
    if (bytesRead !== (isLast ? length : length + 1)) {
      throw new FileFailure('file_changed', 'Its size changed while it was being read.');
    }
    yield chunk.subarray(0, length);
    onSent((position += length));
    if (isLast) return;
  }
}

function unreadable(error: unknown): never {
  throw new FileFailure('file_unreadable', describeError(error));
}
