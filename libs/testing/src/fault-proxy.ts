import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** `cut` closes the connection. `hold` delays the chunk, and all after it, until `release`. */
export type Interference = 'pass' | 'cut' | 'hold';
export type Interceptor = (chunk: Buffer, from: 'client' | 'server', link: Link) => Interference;

/** One connection, with everything that has crossed it so far as Latin-1 text. */
export interface Link {
  client: string;
  server: string;
}

const REMEMBERED_CHARACTERS = 1024 * 1024;

/** Stands between an app and a server on loopback, so that faults come from outside the app. */
export class FaultProxy {
  private readonly server = createServer((client) => this.accept(client));
  private readonly sockets = new Set<Socket>();
  private readonly waiting: (() => void)[] = [];
  private interceptor: Interceptor = () => 'pass';

  private constructor(private readonly targetPort: number) {}

  static async to(targetPort: number): Promise<FaultProxy> {
    const proxy = new FaultProxy(targetPort);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** How many chunks are being held. */
  get held(): number {
    return this.waiting.length;
  }

  /** The same URL or connection string, through this proxy. */
  reroute(address: string): string {
    return address.replaceAll(`:${this.targetPort}`, `:${this.port}`);
  }

  intercept(interceptor: Interceptor): void {
    this.interceptor = interceptor;
  }

  /** Closes every connection, and each new one, until `release`. */
  cut(): void {
    this.intercept(() => 'cut');
    for (const socket of this.sockets) socket.destroy();
  }

  /** Ends all interference, and lets held chunks go on. */
  release(): void {
    this.intercept(() => 'pass');
    for (const resume of this.waiting.splice(0)) resume();
  }

  async close(): Promise<void> {
    this.cut();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private accept(client: Socket): void {
    const server = connect(this.targetPort, '127.0.0.1');
    const link = { client: '', server: '' };
    for (const [from, source, sink] of [
      ['client', client, server],
      ['server', server, client],
    ] as const) {
      this.sockets.add(source.setNoDelay());
      source.on('error', () => sink.destroy());
      source.on('close', () => {
        this.sockets.delete(source);
        sink.end();
      });
      source.on('data', (chunk: Buffer) => {
        if (link[from].length < REMEMBERED_CHARACTERS) link[from] += chunk.toString('latin1');
        this.forward(this.interceptor(chunk, from, link), chunk, source, sink);
      });
    }
  }

  private forward(interference: Interference, chunk: Buffer, source: Socket, sink: Socket): void {
    if (interference === 'cut') {
      source.destroy();
      sink.destroy();
      return;
    }
    const send = (): void => void sink.write(chunk, () => source.resume());
    source.pause();
    if (interference === 'hold') this.waiting.push(send);
    else send();
  }
}
