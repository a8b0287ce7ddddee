import type { Readable } from 'node:stream';
import type { ContainerClient } from '@azure/storage-blob';
import { errorCode } from '@mailroom/runtime';
import { StorageUnavailable, storageCall } from './storage-call';

const STALL_MS = 30_000;

/** The blob is gone, or is no longer the one that was asked for. Trying again will not help. */
export class BlobLost extends Error {
  override readonly name = 'BlobLost';

  constructor(readonly reason: 'blob_missing' | 'integrity_mismatch') {
    super(reason === 'blob_missing' ? 'The blob is missing.' : 'The stored bytes have changed.');
  }
}

export interface ReadOptions {
  /** Abort it when done, so that a download which was not read to its end is closed. */
  signal: AbortSignal;
  /** Refuse any other bytes than those with this ETag. */
  etag?: string;
  range?: { offset: number; count: number };
}

export interface BlobContent {
  etag: string;
  size: number;
  /** Ends only after the last byte. A download that is cut or stalls throws. */
  chunks: AsyncIterable<Buffer>;
}

export async function readBlob(
  container: () => ContainerClient,
  name: string,
  { signal, etag, range }: ReadOptions,
): Promise<BlobContent> {
  // The SDK would resume a download outside any time limit. The caller starts again instead.
  const options = { conditions: { ifMatch: etag }, maxRetryRequests: 0 };
  const response = await storageCall(
    (call) =>
      container()
        .getBlobClient(name)
        .download(range?.offset, range?.count, { ...call, ...options }),
    { signal },
  ).catch((error: unknown) => {
    if (errorCode(error) === 'BlobNotFound') throw new BlobLost('blob_missing');
    if (errorCode(error) === 'ConditionNotMet') throw new BlobLost('integrity_mismatch');
    throw error;
  });

  // The iterator reports errors. Without a listener, one that came before it began would be fatal.
  const body = (response.readableStreamBody as Readable).on('error', () => undefined);
  signal.addEventListener('abort', () => body.destroy(), { once: true });
  const size = response.contentLength ?? 0;
  return { etag: response.etag ?? '', size, chunks: wholeBody(body, size, signal) };
}

async function* wholeBody(
  body: Readable,
  size: number,
  signal: AbortSignal,
): AsyncIterable<Buffer> {
  let received = 0;
  let consumerHasChunk = false;
  const stall = setTimeout(() => (consumerHasChunk ? stall.refresh() : body.destroy()), STALL_MS);
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      received += chunk.length;
      consumerHasChunk = true;
      yield chunk;
      consumerHasChunk = false;
      stall.refresh();
    }
  } catch {
    // However it broke, the count below tells.
  } finally {
    clearTimeout(stall);
  }
  signal.throwIfAborted();
  if (received !== size) {
    throw new StorageUnavailable(`a download stopped after ${received} of ${size} bytes`);
  }
}
