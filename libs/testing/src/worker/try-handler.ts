import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { JobFailure, SkipJob, type CleanContentJob, type Handler } from '@mailroom/worker';
import { RecordedLog } from '../recorded-log';
import { contentOf, type Input } from './input';
import type { Outcome } from './outcome';

/** Runs a handler once, with no servers. An error that it did not name is thrown as it is. */
export async function tryHandler(handler: Handler, input: Input): Promise<Outcome> {
  const ending = new AbortController();
  try {
    const result = await handler.run(jobOn(input, await contentOf(input), ending.signal));
    return { outcome: 'succeeded', output: JSON.parse(JSON.stringify(result ?? null)) as unknown };
  } catch (error) {
    if (error instanceof SkipJob) return { outcome: 'skipped', reason: error.reason };
    if (error instanceof JobFailure) return { outcome: 'failed', category: error.category };
    throw error;
  } finally {
    ending.abort();
  }
}

function jobOn(input: Input, content: Buffer | undefined, signal: AbortSignal): CleanContentJob {
  const gated = <Part>(part: Part | undefined, field: string): Promise<Part> => {
    if (input.blocked) return Promise.reject(new SkipJob('content_blocked'));
    if (part === undefined) return Promise.reject(new Error(`Give the handler some ${field}.`));
    return Promise.resolve(part);
  };
  return {
    ...{ id: randomUUID(), workspaceId: randomUUID(), attempt: 1, signal, log: new RecordedLog() },
    get lease(): never {
      throw new Error('A routine needs a database. Run this handler through useWorker.');
    },
    beginEffect: () => Promise.resolve(),
    openContent: async () =>
      Readable.from([await gated(content, '`file` or `content`')], { objectMode: false }),
  };
}
