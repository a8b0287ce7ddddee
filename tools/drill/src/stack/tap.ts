import { FaultProxy, type Interceptor } from '@mailroom/testing/fault-proxy';

export type Server = 'database' | 'blobs' | 'queues' | 'scanner';

/** A proxy between one process and one server, which observers and faults share. */
export class Tap {
  private readonly rules = new Set<Interceptor>();

  constructor(private readonly proxy: FaultProxy) {
    this.listen();
  }

  static async to(port: number): Promise<Tap> {
    return new Tap(await FaultProxy.to(port));
  }

  reroute(address: string): string {
    return this.proxy.reroute(address);
  }

  /** Every rule sees every chunk. Returns the way to take the rule off again. */
  add(rule: Interceptor): () => void {
    this.rules.add(rule);
    return () => this.rules.delete(rule);
  }

  /** Lets the chunks go on that are held now. */
  release(): void {
    this.proxy.release();
    this.listen();
  }

  /** Closes the connections that are open now. */
  disconnect(): void {
    this.proxy.cut();
    this.listen();
  }

  close(): Promise<void> {
    return this.proxy.close();
  }

  private listen(): void {
    this.proxy.intercept((...traffic) => {
      const wishes = [...this.rules].map((rule) => rule(...traffic));
      if (wishes.includes('cut')) return 'cut';
      return wishes.includes('hold') ? 'hold' : 'pass';
    });
  }
}
