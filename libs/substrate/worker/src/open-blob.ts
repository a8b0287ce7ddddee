import { Readable } from 'node:stream';
import { blobName, type Storage } from '@mailroom/storage';
import type { Job } from './handler';

/** A blob that a routine has named, pinned to the ETag that SQL recorded. */
export async function openBlob(
  { workspaceId, signal }: Job,
  storage: Storage,
  { container, blobId, etag }: { container: string; blobId: string; etag: string },
): Promise<Readable> {
  const { chunks } = await storage
    .container(container)
    .read(blobName(workspaceId, blobId), { etag, signal });
  // The attempt's end fails a half-read stream. With no listener left, that would end the process.
  return Readable.from(chunks, { objectMode: false }).on('error', () => undefined);
}
