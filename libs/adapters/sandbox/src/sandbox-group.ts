import { pause } from '@mailroom/runtime';
import { startConfined } from './confined-process';
import type { Request } from './protocol';
import { Refusal, memoryRefusal } from './refusal';
import { Sandbox } from './sandbox';
import type { Spare } from './spare';

const WATCH_MS = 50;
// What a sandbox that has only begun is expected to grow to.
const TYPICAL_BYTES = 250e6;

export interface GroupRun extends Request {
  /** The built program: `join(__dirname, 'sandbox')` in an app that has a `src/sandboxed.ts`. */
  folder: string;
  /** Real paths of other files that it may read. */
  readable?: readonly string[];
  /** A folder from `withScratchFolder`, which it may read and write. */
  scratch?: string;
  spare?: Spare;
  /** The file. Each sandbox opens it once. */
  open: () => Promise<AsyncIterable<Uint8Array>>;
  signal: AbortSignal;
}

/** The sandboxes of one file, which share its limits on memory and time. */
export class SandboxGroup {
  peakBytes = 0;
  /** The oldest first. */
  private readonly members: Sandbox[] = [];
  private readonly starts: Promise<unknown>[] = [];
  private readonly over = new AbortController();
  private deadline = Infinity;
  private wasCrowded = false;

  constructor(private readonly run: GroupRun) {}

  /** Whether one more, as large as the largest so far, would fit. */
  get hasRoom(): boolean {
    const largest = Math.max(TYPICAL_BYTES, ...this.members.map(({ peakBytes }) => peakBytes));
    const fits = largest * (this.starts.length + 1) <= this.run.limits.memoryBytes;
    return fits && !this.wasCrowded && !this.over.signal.aborted;
  }

  async add(): Promise<Sandbox> {
    const { folder, limits, options, open, spare } = this.run;
    const confined = spare?.take() ?? startConfined(folder, this.run, limits.memoryBytes);
    const start = confined.then((child) => {
      const sandbox = new Sandbox(child, limits);
      this.members.push(sandbox);
      return sandbox;
    });
    this.starts.push(start);
    const sandbox = await start;
    await sandbox.give(options, await open());
    // Only now, so that slow storage is not blamed on the file.
    this.deadline = Math.min(this.deadline, performance.now() + limits.seconds * 1000);
    return sandbox;
  }

  /** False of one that was ended to make room. */
  has(sandbox: Sandbox): boolean {
    return this.members.includes(sandbox);
  }

  /** Throws a `Refusal` once a limit is passed. */
  async watch(): Promise<never> {
    while (!this.over.signal.aborted && performance.now() < this.deadline) {
      await Promise.all(this.members.map((sandbox) => sandbox.measure()));
      await this.holdMemoryLimit();
      await pause(WATCH_MS, this.over.signal);
    }
    throw new Refusal('time_limit');
  }

  async end(): Promise<void> {
    this.over.abort();
    await Promise.allSettled(this.starts);
    await Promise.all(this.members.map((sandbox) => sandbox.end()));
  }

  // A file that one sandbox can read must not be refused because several were reading it.
  private async holdMemoryLimit(): Promise<void> {
    const { memoryBytes } = this.run.limits;
    const used = this.members.reduce((sum, { peakBytes }) => sum + peakBytes, 0);
    this.peakBytes = Math.max(this.peakBytes, used);
    if (used <= memoryBytes) return;
    if (this.members.length === 1) throw memoryRefusal(memoryBytes, used);
    this.wasCrowded = true;
    await this.members.pop()?.end();
  }
}
