import { DependencyUnavailable } from '@mailroom/runtime';

/** SQL Server takes 2,100 parameters at most, and a batch holds its locks until its last call ends. */
const BATCH_SIZE = 32;
/** A round trip that takes longer may be waiting for a lock, so the next stops waiting for it. */
const PATIENCE_MS = 50;

export interface Sender<Call, Answer> {
  one(call: Call): Promise<Answer>;
  /** One transaction, with an answer for each call in order. It fails rather than wait for a lock. */
  many(calls: Call[]): Promise<Answer[]>;
}

interface Waiting<Call, Answer> {
  call: Call;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

/**
 * The calls of one routine that come during a round trip share the next, and its commit. A call on a
 * quiet system waits for nothing.
 */
export class CallBatches<Call, Answer> {
  private readonly waiting: Waiting<Call, Answer>[] = [];
  private isSending = false;

  constructor(private readonly sender: Sender<Call, Answer>) {}

  add(call: Call): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ call, resolve, reject });
      if (!this.isSending) void this.sendAll();
    });
  }

  private async sendAll(): Promise<void> {
    this.isSending = true;
    while (this.waiting.length > 0) {
      // Calls that the same turn of the event loop makes can then join.
      await new Promise(setImmediate);
      const sent = this.send(this.waiting.splice(0, BATCH_SIZE));
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, PATIENCE_MS);
        void sent.then(resolve).finally(() => clearTimeout(timer));
      });
    }
    this.isSending = false;
  }

  private async send(batch: Waiting<Call, Answer>[]): Promise<void> {
    if (batch.length > 1) {
      try {
        const answers = await this.sender.many(batch.map(({ call }) => call));
        for (const [index, answer] of answers.entries()) batch[index]?.resolve(answer);
        return;
      } catch (error) {
        // It may have committed, and only each caller knows whether its call is safe to repeat.
        if (error instanceof DependencyUnavailable) {
          for (const { reject } of batch) reject(error);
          return;
        }
        // The server undid it all. Sent alone, no call shares another's error or wait.
      }
    }
    await Promise.all(
      batch.map(({ call, resolve, reject }) => this.sender.one(call).then(resolve, reject)),
    );
  }
}
