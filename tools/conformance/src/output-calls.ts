import { randomUUID } from 'node:crypto';
import { partsOf } from '@mailroom/database';
import type { LeaseKey } from '@mailroom/lease';
import type { TestSystem } from '@mailroom/testing';
import { childRoutines, outputRoutines } from '@mailroom/worker';
import { RoutineCalls } from './routine-calls';
import type { WorkspaceTables } from './workspace-tables';

export const EXTRACTOR = {
  app: 'extract-worker',
  roles: ['mailroom_extractor'],
  containers: { uploads: ['read'] },
  kinds: [{ kind: 'extract', subscribesTo: ['document_version.clean'] }],
};

/** Reads text, and writes a file. */
export const SUMMARY_WORKER = {
  app: 'summary-worker',
  roles: ['mailroom_text_worker'],
  containers: { summary: ['write'] },
  kinds: [{ kind: 'summary', subscribesTo: ['document_version.text_extracted'], output: 'file' }],
};

/** Yields documents. */
export const SPLITTER = {
  app: 'split-worker',
  roles: ['mailroom_content_worker'],
  containers: { uploads: ['read', 'create'] },
  kinds: [{ kind: 'split', subscribesTo: ['document_version.clean'], output: 'documents' }],
};

export const OUTPUT_WORKERS = [EXTRACTOR, SUMMARY_WORKER];

export const FILE = { size: 1, sha256: 'ab', contentType: 'text/plain', etag: '"0x2"' };

/** The calls of those two workers, each on the oldest job that waits for it. */
export class OutputCalls {
  /** It looks for waiting jobs in `tables`. */
  constructor(
    private readonly system: TestSystem,
    private readonly tables: WorkspaceTables = system.tables,
  ) {}

  async lease(kind: string): Promise<LeaseKey> {
    const jobs = await this.tables.rows('job', { kind, status: 'queued' });
    const [oldest] = jobs.sort((a, b) => Number(a.created_at) - Number(b.created_at));
    return new RoutineCalls(this.system).lease(String(oldest?.id), kind);
  }

  async extract(text: string | string[], lease?: LeaseKey): Promise<boolean> {
    const worker = await this.system.as(EXTRACTOR.app);
    const pages = [text].flat().map((page, n) => ({ number: n + 1, source: 'ocr', text: page }));
    const parts = [...partsOf(pages)];
    const counts = { partCount: parts.length, pageCount: pages.length };
    const values = { readingId: randomUUID(), parts, ...counts, handlerRevision: 1 };
    const key = lease ?? (await this.lease('extract'));
    return (await worker.callOne(outputRoutines.completeWithText, { ...key, ...values })).held;
  }

  /** Makes one child, under the login of `SPLITTER`. */
  async split(): Promise<void> {
    const worker = await this.system.as(SPLITTER.app);
    const lease = await this.lease('split');
    const { blobId } = await worker.callOne(outputRoutines.reserveBlob, lease);
    const child = {
      place: 1,
      blobId,
      name: 'a',
      nameSha256: 'ab',
      words: ['a'],
      size: 1,
      sha256: 'ab',
    };
    const limits = { storedBytes: 1e9, backlog: 1000 };
    await worker.call(childRoutines.complete, {
      ...lease,
      ...limits,
      children: [child],
      handlerRevision: 1,
    });
  }

  /** Returns the id of the file's blob. */
  async summarize(): Promise<string> {
    const worker = await this.system.as(SUMMARY_WORKER.app);
    const lease = await this.lease('summary');
    const blobId = String((await worker.callOne(outputRoutines.reserveBlob, lease)).blobId);
    const values = { ...lease, ...FILE, blobId, handlerRevision: 1 };
    await worker.call(outputRoutines.completeWithFile, values);
    return blobId;
  }
}
