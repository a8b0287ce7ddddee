import type { Document } from './api-types';
import { Client } from './client';
import { eitherSignal } from './connection';
import type { Source } from './content';
import { pause } from './retry';
import type { Abortable, Input } from './routes';
import { sendFile, type UploadOptions } from './upload';

const WAIT_SECONDS = 30;
const POLL_GAP_MS = 200;

export function hasVerdict({ currentVersion }: Document): boolean {
  return !['pending', 'scanning'].includes(currentVersion.securityStatus);
}

/** The client. Its methods cover the usual work, and `call` and `list` reach every route. */
export class Mailroom extends Client {
  /** Streams a file as a new document. */
  async upload(source: Source, options: UploadOptions = {}): Promise<Document> {
    return (await sendFile(this.target('/v1/documents'), source, options)) as Document;
  }

  async uploadVersion(id: string, source: Source, options: UploadOptions = {}): Promise<Document> {
    const target = this.target('/v1/documents/{id}/versions', { id });
    return (await sendFile(target, source, options)) as Document;
  }

  /** Returns at any verdict, clean or not. Only a signal limits how long that takes. */
  async waitForVerdict(document: string | Document, options: Abortable = {}): Promise<Document> {
    if (typeof document !== 'string' && hasVerdict(document)) return document;
    const path = { id: typeof document === 'string' ? document : document.id };
    const signal = eitherSignal(this.options, options);
    for (const query = { wait: WAIT_SECONDS }; ;) {
      const latest = await this.call('GET /v1/documents/{id}', { path, query, signal });
      if (hasVerdict(latest)) return latest;
      // A draining API answers at once, however long it is asked to wait.
      await pause(POLL_GAP_MS, signal);
    }
  }

  /** The bytes, unread. Throws `content_pending` or `content_blocked` unless they are clean. */
  download(id: string, options: { version?: number } & Abortable = {}): Promise<Response> {
    const { version: number, signal } = options;
    return number === undefined
      ? this.call('GET /v1/documents/{id}/content', { path: { id }, signal })
      : this.call('GET /v1/documents/{id}/versions/{number}/content', {
          path: { id, number },
          signal,
        });
  }

  documents(query?: Input<'GET /v1/documents'>['query']): AsyncGenerator<Document, void> {
    return this.list('GET /v1/documents', { query });
  }
}
