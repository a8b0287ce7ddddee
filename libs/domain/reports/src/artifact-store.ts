import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import {
  BlobLost,
  blobName,
  containerName,
  type BlobContainer,
  type BlobContent,
  type ReadOptions,
  type Storage,
} from '@mailroom/storage';

export const REPORTS_CONTAINER = containerName('reports');

/** What is under a blob's name, held against the ledger's digest. */
export type BlobState =
  { found: 'intact'; etag: string } | { found: 'absent' | 'different'; etag: null };

/** One workspace's part of the reports container. */
export class ArtifactStore {
  private readonly container: BlobContainer;

  constructor(
    storage: Storage,
    private readonly workspaceId: string,
  ) {
    this.container = storage.container(REPORTS_CONTAINER);
  }

  /** Whatever already has the name stays, so only `inspect` can say what is there afterwards. */
  async createIfAbsent(id: string, bytes: Uint8Array): Promise<void> {
    await this.container.write(blobName(this.workspaceId, id), Readable.from([Buffer.from(bytes)]));
  }

  read(id: string, options: ReadOptions): Promise<BlobContent> {
    return this.container.read(blobName(this.workspaceId, id), options);
  }

  async inspect(id: string, sha256: string | null, signal: AbortSignal): Promise<BlobState> {
    try {
      const { etag, chunks } = await this.read(id, { signal });
      const hash = createHash('sha256');
      for await (const chunk of chunks) hash.update(chunk);
      const intact = hash.digest('hex') === sha256;
      return intact ? { found: 'intact', etag } : { found: 'different', etag: null };
    } catch (error) {
      if (error instanceof BlobLost) return { found: 'absent', etag: null };
      throw error;
    }
  }

  async delete(id: string): Promise<void> {
    await this.container.delete(blobName(this.workspaceId, id));
  }
}
