import type { ClamdAddress } from './address';
import { Connection } from './connection';

const INSTREAM = Buffer.from('zINSTREAM\0');
const TERMINATOR = Buffer.alloc(4);

export type Content = AsyncIterable<Buffer> | Iterable<Buffer>;

/** `complete` says that every byte and the terminator had been sent when the reply came. */
export interface StreamReply {
  text: string;
  complete: boolean;
}

/** clamd's wire protocol, with one connection for each command. */
export class Clamd {
  constructor(
    private readonly address: ClamdAddress,
    private readonly timeoutMs: number,
  ) {}

  /** For the commands that clamd answers at once, however busy its scanning threads are. */
  async ask(command: 'PING' | 'VERSION', signal: AbortSignal): Promise<string> {
    const connection = new Connection(this.address, signal);
    const deadline = setTimeout(() => connection.fail(this.silence()), this.timeoutMs);
    try {
      void connection.write(Buffer.from(`z${command}\0`));
      return await connection.reply;
    } finally {
      clearTimeout(deadline);
      connection.close();
    }
  }

  /** Has clamd scan the content. Empty content is not sent, and has no reply. */
  async stream(content: Content, signal: AbortSignal): Promise<StreamReply | undefined> {
    const connection = new Connection(this.address, signal);
    const stopWatching = this.watch(connection);
    try {
      // The reply may come, or the connection fail, while the content is still on its way.
      const early = connection.reply.then(() => 'interrupted' as const);
      const sent = await Promise.race([send(content, connection), early]);
      // An abort may end the content quietly, which would look like an empty file.
      signal.throwIfAborted();
      if (sent === 'nothing') return undefined;
      return { text: await connection.reply, complete: sent === 'everything' };
    } finally {
      stopWatching();
      connection.close();
    }
  }

  /** A long scan is as quiet as a frozen clamd. Only a second connection tells them apart. */
  private watch(connection: Connection): () => void {
    let pings: AbortController | undefined;
    const timer = setInterval(() => {
      pings ??= new AbortController();
      this.ask('PING', pings.signal).catch(() => connection.fail(this.silence()));
    }, this.timeoutMs);
    return () => {
      clearInterval(timer);
      pings?.abort();
    };
  }

  private silence(): string {
    return `clamd did not answer within CLAMD_TIMEOUT_SECONDS (${this.timeoutMs / 1000})`;
  }
}

async function send(
  content: Content,
  connection: Connection,
): Promise<'everything' | 'nothing' | 'interrupted'> {
  let started = false;
  for await (const chunk of content) {
    // clamd would take a length of zero for the terminator, and pass what it had so far.
    if (chunk.length === 0) continue;
    const length = Buffer.allocUnsafe(4);
    length.writeUInt32BE(chunk.length);
    const head = started ? [length] : [INSTREAM, length];
    if (!(await connection.write(...head, chunk))) return 'interrupted';
    started = true;
  }
  if (!started) return 'nothing';
  // Reached only when the content has ended without an error. Never move it to a `finally`.
  return (await connection.write(TERMINATOR)) ? 'everything' : 'interrupted';
}
