import type { Socket } from 'node:net';
import pg, { type ClientConfig } from 'pg';

/** What pg's connection has, and its types leave out. */
interface Negotiating extends pg.Connection {
  readonly stream: Socket;
  connect(port: number | string, host?: string): void;
  upgradeToSSL(host: string | undefined, onError: (error: Error) => void): void;
  attachListeners(stream: Socket): void;
}

const Connection = pg.Connection as unknown as new (config: ClientConfig) => Negotiating;

/** libpq's `prefer`, which pg lacks: if the server has no TLS, the connection goes on without it. */
export class OptionalTlsConnection extends Connection {
  override connect(port: number | string, host?: string): void {
    super.connect(port, host);
    const fail = (error: Error): void => void this.emit('error', error);

    // In place of pg's own reading of the answer to its request for TLS.
    this.stream.removeAllListeners('data').once('data', (answer: Buffer) => {
      switch (answer.toString()) {
        case 'S':
          return this.upgradeToSSL(host, fail);
        case 'N':
          this.attachListeners(this.stream);
          // The client's cue to log in.
          return void this.emit('sslconnect');
        default:
          this.stream.end();
          return fail(new Error('There was an error establishing an SSL connection'));
      }
    });
  }
}
