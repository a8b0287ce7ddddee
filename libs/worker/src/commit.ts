import { completeJob } from '@mailroom/job-truth';
import { LeaseLost } from '@mailroom/lease';
import { JobFailure, type Handler, type Job, type SkipJob } from './handler';

const MAX_OUTPUT_BYTES = 256 * 1024;

/** Ends the job with the handler's result, or throws LeaseLost. */
export async function commitResult(job: Job, handler: Handler, result: unknown): Promise<void> {
  if (handler.commit) return handler.commit(job, result).then(requireHeld);

  const body = JSON.stringify(result ?? null);
  if (Buffer.byteLength(body) > MAX_OUTPUT_BYTES) {
    throw new JobFailure('output_too_large', { permanent: true });
  }
  return complete(job, handler, { body, skipReason: null });
}

export async function commitSkip(job: Job, handler: Handler, { reason }: SkipJob): Promise<void> {
  // Such a kind has a subject to settle, which only its own routines can do.
  if (handler.commit) throw new JobFailure(reason, { permanent: true });
  return complete(job, handler, { body: null, skipReason: reason });
}

export function requireHeld(held: boolean | undefined): void {
  if (held !== true) throw new LeaseLost();
}

async function complete(
  job: Job,
  { revision: handlerRevision = 1 }: Handler,
  output: { body: string | null; skipReason: string | null },
): Promise<void> {
  requireHeld((await job.lease.call(completeJob, { ...output, handlerRevision }))?.held);
}
