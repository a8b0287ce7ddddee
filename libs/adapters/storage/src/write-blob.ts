import type { Endpoint, StorageRequest } from './endpoint';
import { CALL_TIMEOUT_MS, ignoring } from './storage-call';

const BLOCK_BYTES = 4 * 1024 * 1024;

/**
 * A small blob takes one request. A large one is staged a block at a time while the next block is
 * read, and appears only at the commit; Azure discards blocks that are never committed.
 */
export async function writeBlob(
  container: Endpoint,
  path: string,
  content: AsyncIterable<Buffer>,
): Promise<string | undefined> {
  const blockIds: string[] = [];
  let staging: Promise<unknown> = Promise.resolve();

  for await (const { bytes: body, last } of blocksOf(content)) {
    const timeoutMs = CALL_TIMEOUT_MS + Math.round(body.length / 1000);
    if (last && blockIds.length === 0) {
      const headers = { 'x-ms-blob-type': 'BlockBlob' };
      return create(container, { path, headers, body }, timeoutMs);
    }
    await staging;
    const blockid = Buffer.from(String(blockIds.length).padStart(6, '0')).toString('base64');
    blockIds.push(blockid);
    const query = { comp: 'block', blockid };
    staging = container.call({ method: 'PUT', path, query, body }, { timeoutMs });
    // It is awaited a block later, and must not count as unhandled until then.
    staging.catch(() => undefined);
  }

  await staging;
  const blocks = blockIds.map((id) => `<Latest>${id}</Latest>`).join('');
  const body = `<?xml version="1.0" encoding="utf-8"?><BlockList>${blocks}</BlockList>`;
  const commit = { path, query: { comp: 'blocklist' }, body };
  return create(container, commit, CALL_TIMEOUT_MS + blockIds.length * 20);
}

/** The call that makes the blob appear. It replaces none. */
async function create(
  container: Endpoint,
  request: Omit<StorageRequest, 'method'>,
  timeoutMs: number,
): Promise<string | undefined> {
  const headers = { ...request.headers, 'if-none-match': '*' };
  const created = await container
    .call({ ...request, method: 'PUT', headers }, { timeoutMs })
    // The name is unguessable, so the blob that exists is this write's own, whose answer was lost.
    .catch(ignoring('BlobAlreadyExists'));
  return created?.headers.get('etag');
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
