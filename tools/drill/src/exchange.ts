import { once } from 'node:events';
import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';

const SILENCE_LIMIT_MS = 30_000;

export interface Question {
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer | string;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  answeredAt: number;
  /** Undefined if it was cut short. */
  body: Buffer | undefined;
}

/** One request, for far less processor time than `fetch` takes. Undefined if no answer began. */
export async function exchange(
  url: string,
  { method, headers, body }: Question,
): Promise<Answer | undefined> {
  const sent = request(url, { method, headers, timeout: SILENCE_LIMIT_MS });
  sent.on('timeout', () => sent.destroy(new Error('No answer.'))).on('error', () => undefined);
  const [response] = (await once(sent.end(body), 'response').catch(() => [])) as IncomingMessage[];
  if (response === undefined) return undefined;
  return {
    status: response.statusCode ?? 0,
    headers: response.headers,
    answeredAt: Date.now(),
    body: await buffer(response).catch(() => undefined),
  };
}
