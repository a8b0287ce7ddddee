import { unlessAborted } from '@mailroom/runtime';
import { Matcher } from './matcher';
import { MatcherChild } from './matcher-child';

const IDLE_MS = 30_000;

/**
 * Shares matcher processes between workspaces. A workspace has one at a time, so it waits for its own
 * work and for no other's, unless all are taken. Then workspaces take turns.
 */
export class MatcherPool {
  private readonly served = new Set<string>();
  /** By workspace, with the one whose turn is next first. */
  private readonly waiting = new Map<string, (() => void)[]>();
  private readonly idle = new Map<MatcherChild, NodeJS.Timeout>();

  constructor(private readonly size: number) {}

  use<Result>(
    workspaceId: string,
    signal: AbortSignal,
    work: (matcher: Matcher) => Promise<Result>,
  ): Promise<Result> {
    const result = this.turnOf(workspaceId).then(async () => {
      let child: MatcherChild | undefined;
      try {
        signal.throwIfAborted();
        return await work(new Matcher(() => (child ??= this.takeChild()), signal));
      } finally {
        if (child?.isAlive) this.keep(child);
        this.endTurn(workspaceId);
      }
    });
    return unlessAborted(result, signal);
  }

  private turnOf(workspaceId: string): Promise<void> {
    return new Promise((begin) => {
      const queue = this.waiting.get(workspaceId) ?? [];
      queue.push(begin);
      this.waiting.set(workspaceId, queue);
      this.beginTurns();
    });
  }

  private endTurn(workspaceId: string): void {
    this.served.delete(workspaceId);
    const queue = this.waiting.get(workspaceId);
    this.waiting.delete(workspaceId);
    if (queue) this.waiting.set(workspaceId, queue);
    this.beginTurns();
  }

  private beginTurns(): void {
    for (const [workspaceId, queue] of this.waiting) {
      if (this.served.size === this.size) return;
      if (this.served.has(workspaceId)) continue;
      this.served.add(workspaceId);
      queue.shift()?.();
      if (queue.length === 0) this.waiting.delete(workspaceId);
    }
  }

  /** The one that was used last, so that those left from a busy moment can end. */
  private takeChild(): MatcherChild {
    const child = [...this.idle.keys()].findLast(({ isAlive }) => isAlive);
    if (child === undefined) return new MatcherChild();
    clearTimeout(this.idle.get(child));
    this.idle.delete(child);
    return child;
  }

  private keep(child: MatcherChild): void {
    const end = (): void => {
      this.idle.delete(child);
      child.end();
    };
    this.idle.set(child, setTimeout(end, IDLE_MS).unref());
  }
}

/** An app has one pool. */
export const matchers = new MatcherPool(8);
