import type { BlockBlobClient } from '@azure/storage-blob';
import { CALL_TIMEOUT_MS, ignoring, storageCall } from './storage-call';

const BLOCK_BYTES = 4 * 1024 * 1024;
const ONLY_IF_NEW = { conditions: { ifNoneMatch: '*' } };

// The name is unguessable, so the blob that exists is this write's own, whose answer was lost.
const ownEarlierTry = ignoring('BlobAlreadyExists');

/**
 * A small blob takes one request. A large one is staged a block at a time while the next block is
 * read, and appears only at the commit; Azure discards blocks that are never committed.
 */
export async function writeBlob(
  blob: BlockBlobClient,
  content: AsyncIterable<Buffer>,
): Promise<string | undefined> {
  const blockIds: string[] = [];
  let staging: Promise<unknown> = Promise.resolve();

  for await (const { bytes, last } of blocksOf(content)) {
    const limits = { timeoutMs: CALL_TIMEOUT_MS + Math.round(bytes.length / 1000) };
    if (last && blockIds.length === 0) {
      const written = await storageCall(
        (options) => blob.upload(bytes, bytes.length, { ...options, ...ONLY_IF_NEW }),
        limits,
      ).catch(ownEarlierTry);
      return written?.etag;
    }
    await staging;
    const id = Buffer.from(String(blockIds.length).padStart(6, '0')).toString('base64');
    blockIds.push(id);
    staging = storageCall((options) => blob.stageBlock(id, bytes, bytes.length, options), limits);
    // It is awaited a block later, and must not count as unhandled until then.
    staging.catch(() => undefined);
  }

  await staging;
  const committed = await storageCall(
    (options) => blob.commitBlockList(blockIds, { ...options, ...ONLY_IF_NEW }),
    {
      timeoutMs: CALL_TIMEOUT_MS + blockIds.length * 20,
    },
  ).catch(ownEarlierTry);
  return committed?.etag;
}

async function* blocksOf(
  content: AsyncIterable<Buffer>,
): AsyncIterable<{ bytes: Buffer; last: boolean }> {
  let chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of content) {
    if (size >= BLOCK_BYTES && chunk.length > 0) {
      const bytes = Buffer.concat(chunks, size);
      [chunks, size] = [[], 0];
      yield { bytes, last: false };
    }
    chunks.push(chunk);
    size += chunk.length;
  }
  yield { bytes: Buffer.concat(chunks, size), last: true };
}
