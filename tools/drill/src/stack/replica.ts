import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { within } from '../waiting';
import { preloading } from './preloading';
import type { Server, Tap } from './tap';

const START_LIMIT_MS = 120_000;
const PROBE_LIMIT_MS = 30_000;

/** One process of a built app, started again whenever it ends, as an orchestrator would. */
export class Replica {
  /** Exits that no signal of the drill's caused. */
  crashes = 0;
  private child: ChildProcess;
  private stopped = false;

  constructor(
    readonly app: string,
    readonly name: string,
    /** It is never killed, so that a leak has the whole drill to show. */
    readonly isSpared: boolean,
    readonly taps: Record<Server, Tap>,
    private readonly folder: string,
    private readonly env: Record<string, string>,
  ) {
    this.child = this.launch();
  }

  async ready(): Promise<void> {
    const url = `http://127.0.0.1:${String(this.env.OPERATIONS_PORT)}/readyz`;
    const isReady = async (): Promise<boolean> =>
      this.stopped || (await fetch(url, { signal: AbortSignal.timeout(5000) })).ok;
    if (!(await within(START_LIMIT_MS, isReady, 100))) {
      throw new Error(`${this.name} was not ready after ${START_LIMIT_MS / 1000} s.`);
    }
  }

  /** Says whether there was a process to take the signal. */
  signal(signal: NodeJS.Signals): boolean {
    if (signal === 'SIGKILL' && this.isSpared && !this.stopped) return false;
    return this.child.kill(signal);
  }

  /** What a spared replica holds after a full collection, if it answers. */
  async memoryUsage(): Promise<NodeJS.MemoryUsage | undefined> {
    const answer = once(this.child, 'message', { signal: AbortSignal.timeout(PROBE_LIMIT_MS) });
    this.child.send('measure');
    const [usage] = (await answer.catch(() => [])) as NodeJS.MemoryUsage[];
    return usage;
  }

  async kill(): Promise<boolean> {
    if (!this.signal('SIGKILL')) return false;
    await once(this.child, 'exit');
    return true;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.kill();
  }

  private launch(): ChildProcess {
    const log = openSync(join(this.folder, `${this.name}.log`), 'a');
    const main = join(this.folder, 'apps', this.app, 'main.js');
    const probe = this.isSpared ? ['--expose-gc', ...preloading('memory-probe')] : [];
    const child = spawn(process.execPath, [...probe, main], {
      env: this.env,
      stdio: ['ignore', log, log, this.isSpared ? 'ipc' : 'ignore'],
    });
    closeSync(log);
    return child.once('exit', (_code, signal) => {
      if (this.stopped) return;
      if (signal !== 'SIGKILL') this.crashes += 1;
      this.child = this.launch();
    });
  }
}
