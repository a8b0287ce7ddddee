import { constants } from 'node:os';
import type { ConfinedProcess } from './confined-process';
import type { Limits, Reply, Request } from './protocol';
import { Refusal, memoryRefusal } from './refusal';
import { residentBytes } from './resident-memory';

const LINE_FEED = 10;
// How V8 ends a process whose heap is full.
const OUT_OF_HEAP = [constants.signals.SIGABRT, constants.signals.SIGTRAP].map((n) => 128 + n);

/** The worker's end of one confined process, which is given one file and asked about it. */
export class Sandbox {
  peakBytes = 0;
  private readonly replies: AsyncIterator<Buffer, undefined>;

  constructor(
    private readonly child: ConfinedProcess,
    private readonly limits: Limits,
  ) {
    this.replies = child.reply[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  }

  async give(options: unknown, input: AsyncIterable<Uint8Array>): Promise<void> {
    const { child, limits } = this;
    child.input.write(`${JSON.stringify({ options, limits } satisfies Request)}\n`);
    for await (const chunk of input) {
      const broken = await new Promise((resolve) => child.input.write(chunk, resolve));
      if (broken) return;
    }
    child.input.end();
  }

  /** One question at a time. */
  async ask(question: unknown): Promise<unknown> {
    this.child.questions.write(`${JSON.stringify(question)}\n`);
    const reply = JSON.parse(await this.nextLine()) as Reply;
    if ('fault' in reply) throw new Error(`The sandbox failed: ${reply.fault}`);
    if ('result' in reply) return reply.result;
    if (reply.refused === 'memory_limit') throw memoryRefusal(this.limits.memoryBytes);
    throw new Refusal(reply.refused, typeof reply.detail === 'string' ? reply.detail : undefined);
  }

  async measure(): Promise<void> {
    this.peakBytes = Math.max(this.peakBytes, await residentBytes(this.child.pid));
  }

  end(): Promise<number | null> {
    return this.child.end();
  }

  private async nextLine(): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    while (chunks.at(-1)?.at(-1) !== LINE_FEED) {
      const { value: chunk } = await this.replies.next();
      if (chunk === undefined) throw await this.causeOfDeath();
      size += chunk.length;
      if (size > this.limits.resultBytes) throw new Refusal('result_too_large');
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }

  private async causeOfDeath(): Promise<Error> {
    const status = await this.end();
    return status !== null && OUT_OF_HEAP.includes(status)
      ? memoryRefusal(this.limits.memoryBytes)
      : new Error(`The sandbox ended with status ${String(status)}, and no reply.`);
  }
}
