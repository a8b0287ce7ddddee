import { Socket as DatagramSocket } from 'node:dgram';
import { readFileSync, writeFileSync } from 'node:fs';
import { Server, Socket } from 'node:net';
import { overLimit } from './over-limit';
import { INPUT_FD, REPLY_FD, type Limits, type Reply, type Request } from './protocol';

/** Throw it when the file is at fault, so that another try would end the same way. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  /** `reason` is a code in snake_case. `detail` is a sentence for people, with nothing of the file's text. */
  constructor(
    readonly reason: string,
    readonly detail?: string,
  ) {
    super(reason);
  }
}

/** Refuses a file whose figure is over the limit, and names both. `unit` is plural: "bytes of XML". */
export function checkLimit(reason: string, figure: number, limit: number, unit: string): void {
  if (figure > limit) throw new Refusal(reason, overLimit(figure, limit, unit));
}

/** Only the program can count pages and pixels. It asks here before it decodes any. */
export class Allowance {
  constructor(readonly limits: Limits) {}

  checkPages(count: number): void {
    checkLimit('too_many_pages', count, this.limits.pages, 'pages');
  }

  checkPixels(width: number, height: number): void {
    checkLimit('too_many_pixels', width * height, this.limits.pixels, 'pixels in one picture');
  }
}

export interface Task<Options> {
  bytes: Buffer;
  options: Options;
  allowance: Allowance;
}

/** A sandboxed program's whole entry point: it does one task, replies, and exits. */
export function serve<Options>(work: (task: Task<Options>) => unknown): void {
  closeSockets();
  void answer(work).then((reply) => {
    writeFileSync(REPLY_FD, JSON.stringify(reply));
    process.exit(0);
  });
}

/** Whether an allocation was refused, which says nothing of whether the file is sound. */
export function isOutOfMemory(error: unknown): boolean {
  return (
    error instanceof RangeError &&
    /allocat|memory|Invalid (string|typed array) length/i.test(error.message)
  );
}

async function answer<Options>(work: (task: Task<Options>) => unknown): Promise<Reply> {
  try {
    const input = readFileSync(INPUT_FD);
    const lineEnd = input.indexOf('\n');
    const { options, limits } = JSON.parse(input.toString('utf8', 0, lineEnd)) as Request<Options>;
    const bytes = input.subarray(lineEnd + 1);
    return { result: (await work({ bytes, options, allowance: new Allowance(limits) })) ?? null };
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.reason };
    return isOutOfMemory(error) ? { refused: 'memory_limit' } : { fault: String(error) };
  }
}

// Node's permissions leave the network open. This stops a library that follows a link in a file;
// only the network namespace stops code that is trying to get out.
function closeSockets(): void {
  const refuse = (): never => {
    throw new Error('The sandbox has no network.');
  };
  Socket.prototype.connect = refuse;
  Server.prototype.listen = refuse;
  DatagramSocket.prototype.bind = refuse;
}
