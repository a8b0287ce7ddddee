import { pause, unlessAborted, untilTick } from '@mailroom/runtime';
import pg from 'pg';
import type { Hints } from '../dialect';
import { PooledClient, clientConfig } from './connection';

const RECONNECT_MS = 1000;
const CHECK_MS = 15_000;

/** LISTEN on a connection of its own, which is reopened for as long as the process runs. */
export class NotifyHints implements Hints {
  private readonly listeners = new Map<string, (() => void)[]>();
  private readonly closing = new AbortController();
  private readonly running: Promise<void>;
  private client: PooledClient | undefined;

  constructor(private readonly url: () => string) {
    this.running = this.keepConnected();
  }

  listen(channel: string, onHint: () => void): void {
    this.listeners.set(channel, [...(this.listeners.get(channel) ?? []), onHint]);
    // If this fails the connection is broken, and the next one subscribes to everything.
    if (this.client) this.subscribe(this.client, [channel]).catch(() => undefined);
  }

  reconnect(): void {
    this.client?.abandon();
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.running;
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      // Callers poll as well, so a failure here only makes them slower.
      await this.useOneConnection(signal).catch(() => undefined);
      await pause(RECONNECT_MS, signal);
    }
  }

  private async useOneConnection(signal: AbortSignal): Promise<void> {
    const client = new PooledClient(clientConfig(this.url()));
    const broken = new AbortController();
    client.on('error', () => broken.abort()).on('end', () => broken.abort());
    try {
      await unlessAborted(this.listenUntilBroken(client, broken.signal), signal);
    } finally {
      this.client = undefined;
      client.abandon();
    }
  }

  private async listenUntilBroken(client: PooledClient, broken: AbortSignal): Promise<void> {
    client.on('notification', ({ channel }) => this.hint(channel));
    await client.connect();
    await client.inspect();
    this.client = client;
    await this.subscribe(client, [...this.listeners.keys()]);
    // Nothing else would show that a failover has left this connection on the old server.
    do await pause(untilTick(CHECK_MS), broken);
    while (!broken.aborted && !(await client.inspect()).isReadOnly);
  }

  private async subscribe(client: PooledClient, channels: string[]): Promise<void> {
    // A pooler would leave the subscription on a server connection that others use.
    if (!client.isDirect) return;
    await client.query(channels.map((name) => `LISTEN ${pg.escapeIdentifier(name)};`).join(''));
    // Whatever happened before now went unheard.
    for (const channel of channels) this.hint(channel);
  }

  private hint(channel: string): void {
    for (const listener of this.listeners.get(channel) ?? []) listener();
  }
}
