import { describeError } from './errors';
import type { Log } from './log';

export interface Readiness {
  status: 'starting' | 'ready' | 'waiting' | 'draining';
  /** The dependencies that are down, if any. */
  waitingFor: string[];
}

/** What this process is waiting for. It feeds `/readyz` and the heartbeat, and logs each change. */
export class Health {
  /** What it works with, such as a scanner. The heartbeat reports it. */
  engine: string | null = null;
  private phase: 'starting' | 'running' | 'draining' = 'starting';
  private readonly down = new Set<string>();
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly log: Log) {}

  readiness(): Readiness {
    const waitingFor = [...this.down].sort();
    if (this.phase !== 'running') return { status: this.phase, waitingFor };
    return { status: waitingFor.length > 0 ? 'waiting' : 'ready', waitingFor };
  }

  enter(phase: 'running' | 'draining'): void {
    this.phase = phase;
    this.changed();
  }

  markDown(dependency: string, error: unknown): void {
    if (this.down.has(dependency)) return;
    this.down.add(dependency);
    this.log.warn({ dependency, cause: describeError(error) }, 'waiting for a dependency');
    this.changed();
  }

  markUp(dependency: string): void {
    if (!this.down.delete(dependency)) return;
    this.log.info({ dependency }, 'dependency is back');
    this.changed();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }
}
