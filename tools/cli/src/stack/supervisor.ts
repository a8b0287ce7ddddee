import type { LocalService } from '@mailroom/local-services';
import { backoffMs, describeError, pause } from '@mailroom/runtime';
import { say } from '../terminal';

/** New work stops arriving, then work in progress drains, then what both depended on goes. */
const STOP_ORDER = ['api', 'background', 'service'] as const;
type Tier = (typeof STOP_ORDER)[number];

const BACKOFF = { firstMs: 200, capMs: 10_000 };
/** A child that lived this long was not in a crash loop, so its backoff starts afresh. */
const STEADY_MS = 5_000;

interface Child {
  name: string;
  tier: Tier;
  service: LocalService;
  released: AbortController;
  restarting?: Promise<void>;
}

/** Restarts children that die, until it is told to stop them all. */
export class Supervisor {
  /** Aborts when no child should be started any more. */
  readonly signal: AbortSignal;
  private readonly stopping = new AbortController();
  private children: Child[] = [];
  private readonly starts = new Set<Promise<unknown>>();

  constructor(
    signal: AbortSignal,
    /** If this rejects, the restart counts as failed. */
    private readonly afterRestart: (name: string) => Promise<void>,
  ) {
    this.signal = AbortSignal.any([signal, this.stopping.signal]);
  }

  /** Takes charge of a child that is starting. The start must heed `signal`. */
  adopt<Service extends LocalService>(
    name: string,
    tier: Tier,
    starting: Promise<Service>,
  ): Promise<Service> {
    return this.track(
      starting.then((service) => {
        const child = { name, tier, service, released: new AbortController() };
        this.children.push(child);
        void this.keepAlive(child);
        return service;
      }),
    );
  }

  /** Stops one child for good. */
  async release(name: string): Promise<void> {
    const child = this.children.find((candidate) => candidate.name === name);
    if (!child) return;
    child.released.abort();
    await Promise.allSettled([child.restarting]);
    await child.service.stop();
    this.children = this.children.filter((other) => other !== child);
  }

  pids(tier: Tier): Record<string, { pid: number }> {
    const children = this.children.filter((child) => child.tier === tier);
    return Object.fromEntries(children.map(({ name, service }) => [name, { pid: service.pid }]));
  }

  async stopAll(): Promise<void> {
    this.stopping.abort();
    // A start that is under way either cleans up after itself or adds to the children.
    await Promise.allSettled(this.starts);
    for (const tier of STOP_ORDER) {
      const children = this.children.filter((child) => child.tier === tier);
      await Promise.all(children.map(({ service }) => service.stop()));
    }
  }

  private async keepAlive(child: Child): Promise<void> {
    const { name, service } = child;
    const ended = AbortSignal.any([this.signal, child.released.signal]);
    let failures = 0;
    for (;;) {
      const since = performance.now();
      const { code, signal } = await service.exited;
      if (ended.aborted) return;
      say(`${name} ended (${signal ?? `exit code ${code ?? 'unknown'}`}). Restarting it.`);
      if (performance.now() - since > STEADY_MS) failures = 0;

      do await pause(backoffMs(++failures, BACKOFF), ended);
      while (await this.restartFails(child, ended));
    }
  }

  private async restartFails(child: Child, ended: AbortSignal): Promise<boolean> {
    try {
      ended.throwIfAborted();
      child.restarting = this.track(child.service.restart());
      await child.restarting;
      await this.afterRestart(child.name);
      return false;
    } catch (error) {
      if (ended.aborted) return false;
      say(describeError(error));
      return true;
    }
  }

  private track<Result>(start: Promise<Result>): Promise<Result> {
    this.starts.add(start);
    return start.finally(() => this.starts.delete(start));
  }
}
