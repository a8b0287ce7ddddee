import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Download, History, Upload } from './checker/history';
import { exchange, type Answer, type Question } from './exchange';
import { sha256, type DrillFile } from './files';
import type { Stack } from './stack/stack';

export const PATIENCE_MS = 180_000;
export const RETRY_MS = 150;
const FINAL_TRIES = 4;

/** The workspaces' admins, over HTTP. They record what they are told. */
export class Api {
  /** Answers of 500, which no outage should cause. */
  internalErrors = 0;
  private requests = 0;

  constructor(
    private readonly stack: Stack,
    private readonly history: History,
    private readonly signal: AbortSignal,
  ) {}

  /** Repeats a request, under one idempotency key, until it gets an answer that is no outage. */
  async insist(
    workspaceId: string,
    method: string,
    path: string,
    body?: Buffer | object,
    ownHeaders: Record<string, string> = {},
  ): Promise<Answer & { text: string }> {
    const isJson = body !== undefined && !Buffer.isBuffer(body);
    const headers = {
      'Idempotency-Key': randomUUID(),
      ...(body && { 'Content-Type': isJson ? 'application/json' : 'application/octet-stream' }),
      ...ownHeaders,
    };
    const init = { method, headers, body: isJson ? JSON.stringify(body) : (body as Buffer) };
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
      this.signal.throwIfAborted();
      const answer = await this.request(workspaceId, path, init);
      if (answer?.body && answer.status < 500) return { ...answer, text: answer.body.toString() };
      await delay(RETRY_MS);
    }
    throw new Error(`${method} ${path} got no answer in ${PATIENCE_MS / 1000} s.`);
  }

  /** Posts what must be accepted: a file, or JSON. Returns the id of what it made. */
  async create(workspaceId: string, path: string, body: Buffer | object): Promise<string> {
    const { status, text } = await this.insist(workspaceId, 'POST', path, body);
    const accepted = Buffer.isBuffer(body) ? 202 : 201;
    if (status !== accepted) throw new Error(`POST ${path} was answered ${status}: ${text}`);
    return (JSON.parse(text) as { id: string }).id;
  }

  async upload(workspaceId: string, upload: DrillFile): Promise<Upload> {
    const path = `/documents?name=${upload.file}`;
    return this.record(workspaceId, await this.create(workspaceId, path, upload.content), upload);
  }

  record(workspaceId: string, documentId: string, { file, content, infected }: DrillFile): Upload {
    const upload = { file, infected, sha256: sha256(content), workspaceId, documentId };
    this.history.uploads.push(upload);
    return upload;
  }

  /** One try, whatever the document's state. Even a body that is cut short counts as served. */
  async download({ workspaceId, documentId }: Upload): Promise<Download | undefined> {
    const askedAt = Date.now();
    const path = `/documents/${documentId}/content`;
    const answer = await this.request(workspaceId, path);
    if (answer === undefined) return undefined;
    const { answeredAt, status, body } = answer;
    const digest = body ? sha256(body) : null;
    const download = { documentId, askedAt, answeredAt, status, sha256: digest, final: false };
    this.history.downloads.push(download);
    return download;
  }

  /** Only a whole answer that is no outage counts as final. */
  async downloadAtEnd(upload: Upload): Promise<void> {
    for (let tries = 0; tries < FINAL_TRIES; tries++) {
      const download = await this.download(upload);
      if (download && download.status < 500 && download.sha256 !== null) {
        download.final = true;
        return;
      }
      await delay(RETRY_MS);
    }
  }

  /** At each replica in turn. */
  urlOf(path: string): string {
    const { apiUrls } = this.stack;
    return `${String(apiUrls[this.requests++ % apiUrls.length])}/v1${path}`;
  }

  authorization(workspaceId: string): Record<string, string> {
    const key = this.stack.everyWorkspace.find(({ id }) => id === workspaceId)?.adminKey;
    return { Authorization: `Bearer ${String(key)}` };
  }

  private async request(
    workspaceId: string,
    path: string,
    question: Question = {},
  ): Promise<Answer | undefined> {
    const headers = { ...question.headers, ...this.authorization(workspaceId) };
    const answer = await exchange(this.urlOf(path), { ...question, headers });
    if (answer?.status === 500) this.internalErrors += 1;
    return answer;
  }
}
