import { Socket } from 'node:net';
import { DependencyUnavailable, errorCode } from '@mailroom/runtime';
import type { ClamdAddress } from './address';

const MAX_REPLY_LENGTH = 4096;

type WriteCallback = (error?: Error | null) => void;

/**
 * clamd refuses an oversized stream by replying and hanging up. A plain socket destroys itself when
 * the next write fails, with that reply unread. This one keeps reading.
 */
class ListeningSocket extends Socket {
  writeFailed = false;

  override _write(chunk: Buffer, encoding: BufferEncoding, done: WriteCallback): void {
    super._write(chunk, encoding, this.surviving(done));
  }

  override _writev(chunks: Parameters<Writev>[0], done: WriteCallback): void {
    super._writev?.(chunks, this.surviving(done));
  }

  private surviving(done: WriteCallback): WriteCallback {
    return (error) => {
      if (error) this.writeFailed = true;
      done();
    };
  }
}
type Writev = NonNullable<Socket['_writev']>;

/** Carries one command to clamd and its one reply back. It connects at the first write. */
export class Connection {
  /** Rejects if the connection fails or the signal aborts first. */
  readonly reply: Promise<string>;
  private readonly socket = new ListeningSocket();
  private dialled = false;

  constructor(
    private readonly address: ClamdAddress,
    private readonly signal: AbortSignal,
  ) {
    signal.throwIfAborted();
    this.reply = new Promise((resolve, reject) => {
      let received = '';
      this.socket.on('data', (data: Buffer) => {
        received += data.toString('latin1');
        const end = received.indexOf('\0');
        if (end >= 0) resolve(received.slice(0, end));
        else if (received.length > MAX_REPLY_LENGTH) this.fail('its reply has no end');
      });
      this.socket.on('end', () => this.fail('clamd hung up without a reply'));
      this.socket.on('error', (error) => {
        reject(signal.aborted ? (signal.reason as Error) : asUnavailable(error));
      });
    });
    signal.addEventListener('abort', this.abort);
  }

  /** Writes the parts in one system call, uncopied. Resolves to whether the system took them all. */
  write(...parts: [...Buffer[], Buffer]): Promise<boolean> {
    const { socket } = this;
    if (socket.destroyed || socket.writeFailed) return Promise.resolve(false);
    if (!this.dialled) {
      this.dialled = true;
      socket.setNoDelay().connect(this.address);
    }
    return new Promise((resolve) => {
      const written: WriteCallback = (error) => {
        resolve(!error && !socket.destroyed && !socket.writeFailed);
      };
      socket.cork();
      parts.forEach((part, at) =>
        socket.write(part, at === parts.length - 1 ? written : undefined),
      );
      socket.uncork();
    });
  }

  /** Gives up on clamd: `reply` rejects with `DependencyUnavailable`. */
  fail(detail: string): void {
    this.socket.destroy(new DependencyUnavailable('scanner', detail));
  }

  close(): void {
    this.signal.removeEventListener('abort', this.abort);
    this.socket.destroy();
  }

  private readonly abort = (): void => this.fail('the call was aborted');
}

// A system error's message holds the address, which is a secret. Its code says enough.
function asUnavailable(error: Error): DependencyUnavailable {
  if (error instanceof DependencyUnavailable) return error;
  const code = errorCode(error) ?? error.name;
  return new DependencyUnavailable('scanner', `the connection to CLAMD_URL failed with ${code}`);
}
