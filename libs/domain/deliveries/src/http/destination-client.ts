import { lookup } from 'node:dns';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { errorCode, type Settings } from '@mailroom/runtime';
import { AddressGuard, AddressRefused } from './address-guard';

const MAX_BODY_BYTES = 16 * 1024;

export interface Call {
  url: URL;
  headers: Record<string, string>;
  /** With one the call is a POST, and only the head of its answer is read. */
  body?: string;
  signal: AbortSignal;
  /** Runs once the connection is open. If it rejects, not a byte is written. */
  beforeSending?: () => Promise<void>;
}

export interface Answer {
  status: number;
  retryAfter: string | undefined;
  /** Its beginning, at most. */
  body: string;
}

/** Its message holds only a code, since a URL may carry a token. */
export class NoAnswer extends Error {
  override readonly name = 'NoAnswer';

  constructor(
    readonly mayHaveArrived: boolean,
    code: string,
  ) {
    super(`${mayHaveArrived ? 'No answer came' : 'No connection was made'}: ${code}`);
  }
}

/**
 * The one way to call a tenant's URL. It follows no redirect and uses no proxy. Each call has a
 * connection of its own: a reset of a reused one would leave the delivery in doubt for nothing.
 */
export class DestinationClient {
  private readonly guard: AddressGuard;
  private readonly timeoutMs: number;

  constructor(settings: Settings) {
    this.guard = new AddressGuard(settings);
    this.timeoutMs =
      settings.integer('DESTINATION_TIMEOUT_SECONDS', { default: 15, min: 1, max: 120 }) * 1000;
  }

  async call(call: Call): Promise<Answer> {
    if (!this.guard.permitsAsWritten(call.url)) throw new AddressRefused();
    const socket = this.dial(call.url);
    const step = <Result>(
      isSent: boolean,
      work: (signal: AbortSignal) => Promise<Result>,
    ): Promise<Result> => this.withinLimit(call.signal, isSent, work);
    try {
      const opened = call.url.protocol === 'https:' ? 'secureConnect' : 'connect';
      await step(false, (signal) => once(socket, opened, { signal }));
      await call.beforeSending?.();
      return await step(true, (signal) => exchange(socket, call, signal));
    } finally {
      socket.destroy();
    }
  }

  private dial(url: URL): Socket {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const isSecure = url.protocol === 'https:';
    const target = {
      host,
      port: Number(url.port || (isSecure ? 443 : 80)),
      lookup: this.lookUp(url),
      autoSelectFamily: true,
    };
    const socket = isSecure
      ? connectTls({ ...target, servername: isIP(host) ? undefined : host })
      : connect(target);
    // Between two steps nothing else listens. The next step finds the socket closed.
    return socket.on('error', () => undefined);
  }

  /** The socket connects to the very addresses that were checked, so a second answer cannot differ. */
  private lookUp(url: URL): LookupFunction {
    return (hostname, options, done) =>
      lookup(hostname, { ...options, all: true }, (error, found) => {
        const permitted = error
          ? []
          : found.filter(({ address }) => this.guard.permits(url, address));
        done(permitted.length > 0 ? null : (error ?? new AddressRefused()), permitted);
      });
  }

  private async withinLimit<Result>(
    signal: AbortSignal,
    isSent: boolean,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const limit = AbortSignal.timeout(this.timeoutMs);
    try {
      return await work(AbortSignal.any([signal, limit]));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof AddressRefused) throw error;
      throw new NoAnswer(isSent, limit.aborted ? 'timeout' : (errorCode(error) ?? 'unknown'));
    }
  }
}

async function exchange(
  socket: Socket,
  { url, headers, body }: Call,
  signal: AbortSignal,
): Promise<Answer> {
  const sending = request({
    method: body === undefined ? 'GET' : 'POST',
    path: url.pathname + url.search,
    headers: { ...headers, host: url.host, 'user-agent': 'Mailroom', connection: 'close' },
    createConnection: () => socket,
    signal,
  });
  sending.on('error', () => undefined).end(body);
  const [response] = (await once(sending, 'response', { signal })) as [IncomingMessage];

  let start = Buffer.alloc(0);
  // A receiver that stalls after its 2xx has still taken the delivery.
  for await (const chunk of body === undefined ? response : []) {
    start = Buffer.concat([start, chunk as Buffer]).subarray(0, MAX_BODY_BYTES);
    if (start.length === MAX_BODY_BYTES) break;
  }
  return {
    status: response.statusCode ?? 0,
    retryAfter: response.headers['retry-after'],
    body: start.toString(),
  };
}
