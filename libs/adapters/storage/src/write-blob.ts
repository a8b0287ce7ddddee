import type { BlockBlobClient, BlockBlobUploadOptions, ContainerClient } from '@azure/storage-blob';
import { CALL_TIMEOUT_MS, ignoring, storageCall, type CallLimits } from './storage-call';

/** Storage hears nothing of a blob until this much has been read, or all of it. */
export const BLOCK_BYTES = 4 * 1024 * 1024;

/**
 * A small blob takes one request. A large one is staged a block at a time while the next block is
 * read, and appears only at the commit; Azure discards blocks that are never committed.
 */
export async function writeBlob(
  container: () => ContainerClient,
  name: string,
  content: AsyncIterable<Buffer>,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const blob = (): BlockBlobClient => container().getBlockBlobClient(name);
  const blockIds: string[] = [];
  let staging: Promise<unknown> = Promise.resolve();

  try {
    for await (const { bytes: body, last } of blocksOf(content)) {
      const timeoutMs = CALL_TIMEOUT_MS + Math.round(body.length / 1000);
      if (last && blockIds.length === 0) {
        return await create((call) => blob().upload(body, body.length, call), {
          timeoutMs,
          signal,
        });
      }
      await staging;
      const blockId = Buffer.from(String(blockIds.length).padStart(6, '0')).toString('base64');
      blockIds.push(blockId);
      staging = storageCall((call) => blob().stageBlock(blockId, body, body.length, call), {
        timeoutMs,
        signal,
      });
      // It is awaited a block later, and must not count as unhandled until then.
      staging.catch(() => undefined);
    }
  } finally {
    // A block that landed after its writer had given up could outlast the blob's deletion.
    await staging.catch(() => undefined);
  }

  await staging;
  const timeoutMs = CALL_TIMEOUT_MS + blockIds.length * 20;
  return create((call) => blob().commitBlockList(blockIds, call), { timeoutMs, signal });
}

/** The call that makes the blob appear. It replaces none. */
async function create(
  send: (options: BlockBlobUploadOptions) => Promise<{ etag?: string }>,
  limits: CallLimits,
): Promise<string | undefined> {
  const conditions = { ifNoneMatch: '*' };
  const created = await storageCall((call) => send({ ...call, conditions }), limits)
    // The name is unguessable, so the blob that exists is this write's own, whose answer was lost.
    .catch(ignoring('BlobAlreadyExists'));
  return created?.etag;
}

async function* blocksOf(
  content: AsyncIterable<Buffer>,
): AsyncIterable<{ bytes: Buffer; last: boolean }> {
  let chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of content) {
    if (size >= BLOCK_BYTES && chunk.length > 0) {
      const bytes = Buffer.concat(chunks, size);
      chunks = [];
      size = 0;
      yield { bytes, last: false };
    }
    chunks.push(chunk);
    size += chunk.length;
  }
  yield { bytes: Buffer.concat(chunks, size), last: true };
}
