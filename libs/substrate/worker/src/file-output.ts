import { unlessAborted } from '@mailroom/runtime';
import { StorageUnavailable, blobName, containerName, type Storage } from '@mailroom/storage';
import { JobFailure, type Job } from './handler';
import { MeasuredOutput, reserveBlob } from './output-blob';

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

export async function storeFile(
  job: Job,
  storage: Storage,
  kind: string,
  { content, contentType }: FileOutput,
): Promise<StoredFile> {
  const { workspaceId, signal } = job;
  const blobId = await reserveBlob(job);
  const measured = new MeasuredOutput(content, signal, (_, size) => {
    if (size > MAX_FILE_BYTES) throw new JobFailure('output_too_large', { permanent: true });
  });

  const container = storage.container(containerName(kind));
  const etag = await unlessAborted(
    container.write(blobName(workspaceId, blobId), measured, { signal }),
    signal,
  );
  // A worker may not read its container, so it cannot ask what it has written.
  if (etag === undefined) throw new StorageUnavailable('the answer to a write was lost');
  return { blobId, ...measured.measurements(), contentType, etag };
}
