import { createHash } from 'node:crypto';
import { isUint8Array } from 'node:util/types';
import { LeaseLost } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import { StorageUnavailable, blobName, containerName, type Storage } from '@mailroom/storage';
import { JobFailure, type Job } from './handler';
import { outputRoutines } from './routines';

const MAX_FILE_BYTES = 2_000_000_000;
// It becomes a response header.
const CONTENT_TYPE = /^(?=.{3,128}$)[\w.+-]+\/[\w.+-]+(; ?[\w-]+=[\w.+-]+)*$/;

/** A file, as the handler of a kind with `"output": "file"` returns it. */
export class FileOutput {
  constructor(
    readonly content: Uint8Array | AsyncIterable<Uint8Array | string>,
    readonly contentType: string,
  ) {
    if (!CONTENT_TYPE.test(contentType)) {
      const detail = 'A file needs a content type such as image/png.';
      throw new JobFailure('invalid_output', { permanent: true, detail });
    }
  }
}

interface StoredFile {
  blobId: string;
  size: number;
  sha256: string;
  contentType: string;
  etag: string;
}

/** Each attempt writes under a fresh name, so none can touch bytes that another has recorded. */
export async function storeFile(
  { workspaceId, lease, signal }: Job,
  storage: Storage,
  kind: string,
  { content, contentType }: FileOutput,
): Promise<StoredFile> {
  const blobId = (await unlessAborted(lease.call(outputRoutines.reserveFile, {}), signal))?.blobId;
  if (!blobId) throw new LeaseLost();
  const hash = createHash('sha256');
  let size = 0;

  async function* measured(): AsyncIterable<Buffer> {
    for await (const chunk of isUint8Array(content) ? [content] : content) {
      signal.throwIfAborted();
      // A copy, since a handler may fill the same buffer again.
      const bytes = Buffer.from(chunk);
      size += bytes.length;
      if (size > MAX_FILE_BYTES) throw new JobFailure('output_too_large', { permanent: true });
      hash.update(bytes);
      yield bytes;
    }
    signal.throwIfAborted();
  }

  const container = storage.container(containerName(kind));
  const etag = await unlessAborted(
    container.write(blobName(workspaceId, blobId), measured(), { signal }),
    signal,
  );
  // A worker may not read its container, so it cannot ask what it has written.
  if (etag === undefined) throw new StorageUnavailable('the answer to a write was lost');
  return { blobId, size, sha256: hash.digest('hex'), contentType, etag };
}
