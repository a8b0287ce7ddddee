import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Download } from '@mailroom/documents';
import { BlobLost, type Storage } from '@mailroom/storage';

/** The file gets its name only once its digest is the recorded one. Otherwise it throws BlobLost. */
export async function saveFile(storage: Storage, download: Download, path: string): Promise<void> {
  const partial = `${path}.partial`;
  const digest = createHash('sha256');
  const reading = new AbortController();
  try {
    const { chunks } = await download.read(storage, { signal: reading.signal });
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await pipeline(
      async function* () {
        for await (const chunk of chunks) {
          digest.update(chunk);
          yield chunk;
        }
      },
      createWriteStream(partial, { flags: 'wx', mode: 0o600 }),
    );
    if (digest.digest('hex') !== download.sha256) throw new BlobLost('integrity_mismatch');
    await rename(partial, path);
  } finally {
    reading.abort();
    await rm(partial, { force: true });
  }
}
