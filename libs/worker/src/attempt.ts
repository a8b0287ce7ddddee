import { beginEffect, completeJob } from '@mailroom/job-truth';
import { LeaseLost, type Lease } from '@mailroom/lease';
import { unlessAborted, type Log } from '@mailroom/runtime';
import type { Storage } from '@mailroom/storage';
import { openContent } from './clean-content';
import { JobFailure, SkipJob, type CleanContentJob, type Handler, type Job } from './handler';

const MAX_OUTPUT_BYTES = 256 * 1024;
const HANDLER_STOP_MS = 10_000;

export interface AttemptPlan {
  id: string;
  workspaceId: string;
  attempt: number;
  lease: Lease;
  log: Log;
  handler: Handler;
  storage: Storage;
  timeLimitSeconds: number;
  /** Aborts when the process cannot wait for the handler any longer. */
  interruption: AbortSignal;
}

/** Runs the handler and commits its result. Any other ending is thrown, after the handler stops. */
export async function runAttempt(plan: AttemptPlan): Promise<void> {
  const { id, workspaceId, attempt, lease, log, handler, storage, interruption } = plan;
  const ending = new AbortController();
  const job: CleanContentJob = {
    ...{ id, workspaceId, attempt, lease, log, signal: ending.signal },
    openContent: () => openContent(job, storage),
    beginEffect: async () => requireHeld((await lease.call(beginEffect, {}))?.held),
  };

  const interrupt = (): void => ending.abort(new JobFailure('interrupted'));
  const timeLimit = setTimeout(
    () => ending.abort(new JobFailure('timeout')),
    plan.timeLimitSeconds * 1000,
  );
  lease.signal.addEventListener('abort', () => ending.abort(lease.signal.reason));
  interruption.addEventListener('abort', interrupt);

  const running = (async () => handler.run(job))();
  try {
    const result = await unlessAborted(running, job.signal);
    requireHeld(await (handler.commit?.(job, result) ?? storeOutput(job, handler, result)));
  } catch (error) {
    if (!(error instanceof SkipJob) || handler.commit) throw error;
    requireHeld(await complete(job, handler, { body: null, skipReason: error.reason }));
  } finally {
    clearTimeout(timeLimit);
    interruption.removeEventListener('abort', interrupt);
    ending.abort(ATTEMPT_OVER);
    // At shutdown the exit will stop it.
    if (!interruption.aborted) await handlerStopped(running);
  }
}

const ATTEMPT_OVER = new Error('The attempt is over.');

/** A handler that goes on could overlap the job's next attempt. Only ending the process stops it. */
export class HandlerStuck extends Error {
  override readonly name = 'HandlerStuck';

  constructor() {
    super(`A handler still runs ${HANDLER_STOP_MS} ms after its abort. It must honour job.signal.`);
  }
}

function handlerStopped(running: Promise<unknown>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new HandlerStuck()), HANDLER_STOP_MS);
    const stopped = (): void => {
      clearTimeout(timer);
      resolve();
    };
    running.then(stopped, stopped);
  });
}

function storeOutput(job: Job, handler: Handler, result: unknown): Promise<boolean | undefined> {
  const body = JSON.stringify(result ?? null);
  if (Buffer.byteLength(body) > MAX_OUTPUT_BYTES) {
    throw new JobFailure('output_too_large', { permanent: true });
  }
  return complete(job, handler, { body, skipReason: null });
}

async function complete(
  job: Job,
  { revision: handlerRevision = 1 }: Handler,
  output: { body: string | null; skipReason: string | null },
): Promise<boolean | undefined> {
  return (await job.lease.call(completeJob, { ...output, handlerRevision }))?.held;
}

function requireHeld(held: boolean | undefined): void {
  if (held !== true) throw new LeaseLost();
}
