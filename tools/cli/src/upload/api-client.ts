import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { ConfigurationError, backoffMs, describeError, pause } from '@mailroom/runtime';

export interface Document {
  id: string;
  currentVersion: { securityStatus: string; reason: string | null; signature: string | null };
}

export interface Upload {
  name: string;
  size: number;
  /** Called again for each retry. */
  open(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** One file could not be uploaded. The others are not affected. */
export class FileFailure extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

interface ClientOptions {
  url: string;
  key: string;
  /** How long to keep retrying while the API is unavailable. */
  patienceMs: number;
  signal?: AbortSignal;
}

interface Reply {
  status: number;
  body: Partial<Document> & { code?: string; title?: string; detail?: string };
}

const WAIT_SECONDS = 30;
const SILENCE_LIMIT_MS = 2 * WAIT_SECONDS * 1000;
const BACKOFF = { firstMs: 200, capMs: 3_000 };
const RETRIED = [408, 429, 502, 503, 504];
/** These would meet every other file too. */
const FATAL = [401, 403];
const NO_VERDICT_YET = ['pending', 'scanning'];

/** Every HTTP call that the command makes to the API. */
export class ApiClient {
  private readonly url: string;
  private readonly aborting = new AbortController();
  private readonly signal: AbortSignal;

  constructor(private readonly options: ClientOptions) {
    this.url = options.url.replace(/\/+$/, '');
    if (!/^[!-~]+$/.test(options.key)) {
      throw new ConfigurationError(
        'MAILROOM_KEY holds spaces or other characters that no key has.',
      );
    }
    this.signal = AbortSignal.any([
      this.aborting.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    setMaxListeners(0, this.signal);
  }

  /** Uploads a document and returns it once it has a verdict. */
  async scan(upload: Upload): Promise<Document> {
    const query = `name=${encodeURIComponent(upload.name)}&wait=${WAIT_SECONDS}`;
    let document = await this.call(`/v1/documents?${query}`, upload);
    while (NO_VERDICT_YET.includes(document.currentVersion.securityStatus)) {
      // A draining API answers at once, however long it is asked to wait.
      await pause(BACKOFF.firstMs, this.signal);
      document = await this.call(`/v1/documents/${document.id}?wait=${WAIT_SECONDS}`);
    }
    return document;
  }

  contentUrl(documentId: string): string {
    return `${this.url}/v1/documents/${documentId}/content`;
  }

  /** Ends every call, present and future. */
  abort(reason: unknown): void {
    this.aborting.abort(reason);
  }

  private async call(path: string, upload?: Upload): Promise<Document> {
    // One key for all tries, so that a lost reply cannot lead to a second document.
    const idempotencyKey = randomUUID();
    let deadline: number | undefined;
    for (let failures = 1; ; failures++) {
      this.signal.throwIfAborted();
      const reply = await this.exchange(path, idempotencyKey, upload).catch((error: unknown) => {
        this.signal.throwIfAborted();
        if (error instanceof FileFailure) throw error;
        return describeError(error);
      });
      if (typeof reply !== 'string' && !RETRIED.includes(reply.status)) return this.read(reply);

      deadline ??= performance.now() + this.options.patienceMs;
      if (performance.now() > deadline) {
        const cause = typeof reply === 'string' ? reply : describeProblem(reply);
        throw new ConfigurationError(`The API at ${this.url} stayed unavailable: ${cause}`);
      }
      await pause(backoffMs(failures, BACKOFF), this.signal);
    }
  }

  // Not `fetch`, which holds on to a streamed body and so grows with the file.
  private async exchange(path: string, idempotencyKey: string, upload?: Upload): Promise<Reply> {
    const url = new URL(this.url + path);
    const request = (url.protocol === 'https:' ? https : http).request(url, {
      method: upload ? 'POST' : 'GET',
      headers: {
        Authorization: `Bearer ${this.options.key}`,
        ...(upload && {
          'Content-Type': 'application/octet-stream',
          'Content-Length': upload.size,
          'Idempotency-Key': idempotencyKey,
        }),
      },
      timeout: SILENCE_LIMIT_MS,
      signal: this.signal,
    });
    request.on('timeout', () => request.destroy(new Error('it stopped answering')));
    // The body may still be going out, and fail, after an early refusal has been read.
    request.on('error', () => undefined);
    sendBody(request, upload).catch((error: unknown) => request.destroy(error as Error));
    try {
      const [response] = (await once(request, 'response')) as [IncomingMessage];
      return { status: response.statusCode ?? 0, body: parseObject(await text(response)) };
    } finally {
      if (!request.writableFinished) request.destroy();
    }
  }

  private read(reply: Reply): Document {
    const { id, currentVersion, code } = reply.body;
    if (id !== undefined && currentVersion !== undefined) return { id, currentVersion };
    if (code === undefined) {
      throw new ConfigurationError(
        `${this.url} answered ${reply.status}, and not as Mailroom's API does. Check the address.`,
      );
    }
    if (FATAL.includes(reply.status)) {
      throw new ConfigurationError(`The API refused the key: ${describeProblem(reply)}`);
    }
    throw new FileFailure(code, describeProblem(reply));
  }
}

async function sendBody(request: ClientRequest, upload: Upload | undefined): Promise<void> {
  for await (const chunk of upload?.open() ?? []) {
    if (request.destroyed) return;
    if (!request.write(chunk)) await once(request, 'drain');
  }
  request.end();
}

function describeProblem({ status, body }: Reply): string {
  return `${body.detail ?? body.title ?? 'no details'} (${body.code ?? status})`;
}

function parseObject(json: string): Reply['body'] {
  try {
    return { ...(JSON.parse(json) as object) };
  } catch {
    return {};
  }
}
