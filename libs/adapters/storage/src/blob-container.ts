import { randomUUID } from 'node:crypto';
import { Endpoint } from './endpoint';
import type { Identity } from './identity';
import { listBlobs, type ListOptions, type ListedBlob } from './list-blobs';
import { ifMatch, readBlob, type BlobContent, type ReadOptions } from './read-blob';
import { ignoring } from './storage-call';
import { writeBlob } from './write-blob';

export class BlobContainer {
  private readonly endpoint: Endpoint;

  constructor(url: () => string, identity?: Identity) {
    this.endpoint = new Endpoint(url, identity);
  }

  /**
   * Stores a new blob under an unguessable name. If `content` throws, no blob appears. Returns its
   * ETag, unless storage's answer to the write was lost.
   */
  write(name: string, content: AsyncIterable<Buffer>): Promise<string | undefined> {
    return writeBlob(this.endpoint, name, content);
  }

  read(name: string, options: ReadOptions): Promise<BlobContent> {
    return readBlob(this.endpoint, name, options);
  }

  /** One page at a time, in the order of the names. */
  list(options: ListOptions = {}): AsyncGenerator<ListedBlob[]> {
    return listBlobs(this.endpoint, options);
  }

  /** False if the blob is gone already. Given an ETag, any other bytes are left alone. */
  async delete(name: string, { etag, signal }: Partial<ReadOptions> = {}): Promise<boolean> {
    const headers = { ...ifMatch(etag), 'x-ms-delete-snapshots': 'include' };
    const deleted = await this.endpoint
      .call({ method: 'DELETE', path: name, headers }, { signal })
      .catch(ignoring('BlobNotFound', 'ConditionNotMet'));
    return deleted !== undefined;
  }

  /** Proves that storage answers and accepts the credential, and changes nothing. */
  async probe(): Promise<void> {
    // No service SAS may read a container's properties, so ask for a blob that cannot exist.
    await this.endpoint
      .call({ method: 'HEAD', path: `probe/${randomUUID()}` })
      .catch(ignoring('BlobNotFound', 'AuthorizationPermissionMismatch'));
  }
}
