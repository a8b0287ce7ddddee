import { beginEffect } from '@mailroom/job-truth';
import { unlessAborted } from '@mailroom/runtime';
import type { Storage } from '@mailroom/storage';
import { commitResult, commitSkip, requireHeld, type CommittingKind } from './commit';
import { JobFailure, SkipJob, type FullJob, type Job } from './handler';
import { withInputs } from './job-inputs';

const HANDLER_STOP_MS = 10_000;
const ATTEMPT_OVER = new Error('The attempt is over.');

interface HandlerRun extends Omit<Job, 'signal' | 'beginEffect'> {
  kind: CommittingKind;
  storage: Storage;
  timeLimitSeconds: number;
  /** Aborts when the process cannot wait for the handler any longer. */
  interruption: AbortSignal;
}

/** A handler that goes on could overlap the job's next attempt. Only ending the process stops it. */
export class HandlerStuck extends Error {
  override readonly name = 'HandlerStuck';

  constructor() {
    super(`A handler still runs ${HANDLER_STOP_MS} ms after its abort. It must honour job.signal.`);
  }
}

/** Runs the handler and commits its result. Any other ending is thrown, after the handler stops. */
export async function runHandler(run: HandlerRun): Promise<void> {
  const { id, workspaceId, eventType, attempt, lease, log, kind, storage, interruption } = run;
  const { handler } = kind;
  // The drain's time may have run out while the claim was on its way.
  if (interruption.aborted) throw new JobFailure('interrupted');

  const ending = new AbortController();
  const { signal } = ending;
  const job: FullJob = withInputs(
    { id, workspaceId, eventType, attempt, lease, log, signal, beginEffect: () => markEffect(job) },
    storage,
  );

  const interrupt = (): void => ending.abort(new JobFailure('interrupted'));
  const timeLimit = setTimeout(
    () => ending.abort(new JobFailure('timeout', { unanswered: true })),
    run.timeLimitSeconds * 1000,
  );
  lease.signal.addEventListener('abort', () => ending.abort(lease.signal.reason));
  interruption.addEventListener('abort', interrupt);

  const running = (async () => handler.run(job))();
  try {
    await commitResult(job, kind, storage, await unlessAborted(running, job.signal));
  } catch (error) {
    if (!(error instanceof SkipJob)) throw error;
    await commitSkip(job, handler, error);
  } finally {
    clearTimeout(timeLimit);
    interruption.removeEventListener('abort', interrupt);
    ending.abort(ATTEMPT_OVER);
    await handlerStopped(running, run);
  }
}

async function markEffect({ lease, signal }: Job): Promise<void> {
  // The lease outlasts the abort, so SQL alone would let an aborted handler begin its effect.
  signal.throwIfAborted();
  requireHeld((await unlessAborted(lease.call(beginEffect, {}), signal))?.held);
}

async function handlerStopped(running: Promise<unknown>, run: HandlerRun): Promise<void> {
  // At shutdown the exit will stop it.
  if (run.interruption.aborted) return;
  await new Promise<void>((resolve, reject) => {
    const timer = setTimeout(() => reject(new HandlerStuck()), HANDLER_STOP_MS);
    const stopped = (): void => {
      clearTimeout(timer);
      resolve();
    };
    running.then(stopped, stopped);
  });
}
