import { createHash } from 'node:crypto';
import { Agent, request, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import type { Sample } from './samples';

interface DocumentBody {
  id: string;
  currentVersion: { securityStatus: string; sha256: string };
}

const uploadPath = ({ name }: Sample): string => `/v1/documents?name=${name}`;
const UNDECIDED = ['pending', 'scanning'];
const VERDICT_LIMIT_MS = 600_000;

/** The one client for every contender. It is plain `node:http`, as it shares their processors. */
export class Client {
  private readonly agent = new Agent({ keepAlive: true });

  constructor(
    private readonly api: { url: string; key: string },
    private readonly signal: AbortSignal,
  ) {}

  /** Resolves to the document's id once its verdict is in. A wrong verdict or digest throws. */
  async upload(sample: Sample): Promise<string> {
    return this.verdictOn(await this.document(`${uploadPath(sample)}&wait=60`, sample), sample);
  }

  /** Waits for no verdict, and never throws. The status is 0 if there was no answer. */
  async offer(sample: Sample): Promise<{ status: number; id?: string }> {
    try {
      const response = await this.request(uploadPath(sample), sample);
      const { id } = (await json(response)) as Partial<DocumentBody>;
      return { status: response.statusCode ?? 0, id };
    } catch {
      return { status: 0 };
    }
  }

  /** Throws unless an earlier upload comes to the right verdict. */
  async confirm(id: string, sample: Sample): Promise<void> {
    await this.verdictOn(await this.document(`/v1/documents/${id}`), sample);
  }

  /** Throws unless the content is the sample, byte for byte. */
  async download(id: string, sample: Sample): Promise<void> {
    const hash = createHash('sha256');
    for await (const chunk of await this.send(`/v1/documents/${id}/content`)) {
      hash.update(chunk as Buffer);
    }
    if (hash.digest('hex') !== sample.sha256) throw new Error(`Document ${id} came back changed.`);
  }

  close(): void {
    this.agent.destroy();
  }

  private async verdictOn(first: DocumentBody, sample: Sample): Promise<string> {
    const deadline = performance.now() + VERDICT_LIMIT_MS;
    let document = first;
    while (UNDECIDED.includes(document.currentVersion.securityStatus)) {
      if (performance.now() > deadline) break;
      document = await this.document(`/v1/documents/${document.id}?wait=60`);
    }
    const { securityStatus, sha256 } = document.currentVersion;
    if (securityStatus !== sample.verdict) {
      throw new Error(`Document ${document.id} is ${securityStatus}, not ${sample.verdict}.`);
    }
    if (sha256 !== sample.sha256) throw new Error(`Document ${document.id} has the wrong digest.`);
    return document.id;
  }

  private async document(path: string, body?: Sample): Promise<DocumentBody> {
    return (await json(await this.send(path, body))) as DocumentBody;
  }

  private async send(path: string, body?: Sample): Promise<IncomingMessage> {
    const response = await this.request(path, body);
    const status = response.statusCode ?? 0;
    if (status === 200 || status === 202) return response;
    throw new Error(`${path} answered ${status}: ${await text(response)}`);
  }

  private request(path: string, body?: Sample): Promise<IncomingMessage> {
    const method = body ? 'POST' : 'GET';
    const headers = {
      Authorization: `Bearer ${this.api.key}`,
      ...(body && { 'Content-Type': 'application/octet-stream', 'Content-Length': body.size }),
    };
    const options = { method, headers, agent: this.agent, signal: this.signal };
    return new Promise((resolve, reject) => {
      const outgoing = request(this.api.url + path, options, resolve).on('error', reject);
      Readable.from(body?.chunks ?? []).pipe(outgoing);
    });
  }
}
