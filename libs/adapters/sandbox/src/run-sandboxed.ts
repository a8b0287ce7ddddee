import { constants } from 'node:os';
import { pause, unlessAborted } from '@mailroom/runtime';
import { startConfined, type ConfinedProcess } from './confined-process';
import type { Limits, Reply, Request } from './protocol';
import { residentBytes } from './resident-memory';

const WATCH_MS = 50;
// How V8 ends a process whose heap is full.
const OUT_OF_HEAP = [constants.signals.SIGABRT, constants.signals.SIGTRAP].map((n) => 128 + n);

export interface SandboxRun extends Request {
  /** The built program: `join(__dirname, 'sandbox')` in an app that has a `src/sandboxed.ts`. */
  folder: string;
  /** Real paths of other files that it may read. */
  readable?: readonly string[];
  /** A folder from `withScratchFolder`, which it may read and write. */
  scratch?: string;
  input: AsyncIterable<Uint8Array>;
  signal: AbortSignal;
}

/** The result comes from a process that has read an untrusted file: check its shape. */
type Ending = { status: 'done'; result: unknown } | { status: 'refused'; reason: string };
export type SandboxOutcome = Ending & { peakBytes: number };

const refused = (reason: string): Ending => ({ status: 'refused', reason });

/**
 * Runs a program on one file, in a process that is gone when this settles. It throws for what is
 * no fault of the file: an abort, an input that fails, a bug in the program, a kill from outside.
 */
export async function runSandboxed(run: SandboxRun): Promise<SandboxOutcome> {
  const { folder, limits, signal } = run;
  signal.throwIfAborted();
  const child = await startConfined(folder, run, limits.memoryBytes);
  const over = new AbortController();
  let peakBytes = 0;
  let deadline = Infinity;

  const watch = async (): Promise<Ending> => {
    while (!over.signal.aborted && performance.now() < deadline) {
      peakBytes = Math.max(peakBytes, await residentBytes(child.pid));
      if (peakBytes > limits.memoryBytes) return refused('memory_limit');
      await pause(WATCH_MS, over.signal);
    }
    return refused('time_limit');
  };
  const converse = async (): Promise<Ending> => {
    await send(child, run);
    // Only now, so that slow storage is not blamed on the file.
    deadline = performance.now() + limits.seconds * 1000;
    return receive(child, limits);
  };

  try {
    const ending = await unlessAborted(Promise.race([converse(), watch()]), signal);
    return { ...ending, peakBytes };
  } finally {
    over.abort();
    await child.end();
  }
}

async function send(child: ConfinedProcess, { options, limits, input }: SandboxRun): Promise<void> {
  child.input.write(`${JSON.stringify({ options, limits } satisfies Request)}\n`);
  for await (const chunk of input) {
    const broken = await new Promise((resolve) => child.input.write(chunk, resolve));
    if (broken) return;
  }
  child.input.end();
}

async function receive(child: ConfinedProcess, { resultBytes }: Limits): Promise<Ending> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of child.reply as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > resultBytes) return refused('result_too_large');
    chunks.push(chunk);
  }
  if (size === 0) {
    const status = await child.end();
    if (status !== null && OUT_OF_HEAP.includes(status)) return refused('memory_limit');
    throw new Error(`The sandbox ended with status ${String(status)}, and no reply.`);
  }

  const reply = JSON.parse(Buffer.concat(chunks).toString()) as Reply;
  if ('fault' in reply) throw new Error(`The sandbox failed: ${reply.fault}`);
  return 'refused' in reply ? refused(reply.refused) : { status: 'done', result: reply.result };
}
