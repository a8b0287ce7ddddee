import { Socket as DatagramSocket } from 'node:dgram';
import { readFileSync, readSync, writeFileSync } from 'node:fs';
import { Server, Socket } from 'node:net';
import { INPUT_FD, QUESTION_FD, REPLY_FD, type Limits, type Reply, type Request } from './protocol';
import { Refusal, checkLimit } from './refusal';

export { Refusal, checkLimit };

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

/** A sandboxed program's whole entry point, for `runSandboxed`: it does one task, and replies. */
export function serve<Options>(work: (task: Task<Options>) => unknown): void {
  serveQuestions<Options>((task) => () => work(task));
}

/** The same for `withSandboxes`: `open` gets the file, and gives what answers questions about it. */
export function serveQuestions<Options>(
  open: (task: Task<Options>) => (question: never) => unknown,
): void {
  closeSockets();
  const answer = open(readTask());
  void (async (): Promise<never> => {
    for (;;) {
      const question = JSON.parse(nextQuestion()) as never;
      const reply = await replyOf(() => answer(question));
      writeFileSync(REPLY_FD, `${reply}\n`);
    }
  })();
}

/** Whether an allocation was refused, which says nothing of whether the file is sound. */
export function isOutOfMemory(error: unknown): boolean {
  return (
    error instanceof RangeError &&
    /allocat|memory|Invalid (string|typed array) length/i.test(error.message)
  );
}

function readTask<Options>(): Task<Options> {
  const input = readFileSync(INPUT_FD);
  const lineEnd = input.indexOf('\n');
  const { options, limits } = JSON.parse(input.toString('utf8', 0, lineEnd)) as Request<Options>;
  return { bytes: input.subarray(lineEnd + 1), options, allowance: new Allowance(limits) };
}

function nextQuestion(): string {
  const line: number[] = [];
  for (const byte = Buffer.alloc(1); byte.toString() !== '\n'; line.push(...byte)) {
    if (readSync(QUESTION_FD, byte) === 0) process.exit(0);
  }
  return Buffer.from(line).toString();
}

async function replyOf(work: () => unknown): Promise<string> {
  const json = (reply: Reply): string => JSON.stringify(reply);
  try {
    return json({ result: (await work()) ?? null });
  } catch (error) {
    if (error instanceof Refusal) return json({ refused: error.reason, detail: error.detail });
    return json(isOutOfMemory(error) ? { refused: 'memory_limit' } : { fault: String(error) });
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
