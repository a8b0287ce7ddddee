import { completeJob } from '@mailroom/job-truth';
import { LeaseLost } from '@mailroom/lease';
import type { Storage } from '@mailroom/storage';
import { FileOutput, storeFile } from './file-output';
import { JobFailure, type Handler, type Job, type SkipJob } from './handler';
import { outputRoutines } from './routines';
import { TextOutput, draftText } from './text-output';
import type { Kind } from './worker-context';

const MAX_OUTPUT_BYTES = 256 * 1024;
const MAX_DETAIL_LENGTH = 300;

/** Ends the job with the handler's result, or throws LeaseLost. */
export async function commitResult(
  job: Job,
  { kind, output, handler }: Pick<Kind, 'kind' | 'output' | 'handler'>,
  storage: Storage,
  result: unknown,
): Promise<void> {
  if (handler.commit) return handler.commit(job, result).then(requireHeld);

  const form =
    result instanceof FileOutput ? 'file' : result instanceof TextOutput ? 'text' : 'json';
  if (form !== (output ?? 'json')) {
    const detail = `The handler returned ${form}, but the manifest's output is ${output ?? 'json'}.`;
    throw new JobFailure('invalid_output', { permanent: true, detail });
  }

  const handlerRevision = handler.revision ?? 1;
  if (result instanceof FileOutput) {
    const values = { ...(await storeFile(job, storage, kind, result)), handlerRevision };
    requireHeld((await job.lease.settle(outputRoutines.completeWithFile, values))?.held);
    return;
  }
  if (result instanceof TextOutput) {
    const values = { ...(await draftText(job, result.pages)), handlerRevision };
    requireHeld((await job.lease.settle(outputRoutines.completeWithText, values))?.held);
    return;
  }

  const body = JSON.stringify(result ?? null);
  if (Buffer.byteLength(body) > MAX_OUTPUT_BYTES) {
    throw new JobFailure('output_too_large', { permanent: true });
  }
  return complete(job, handler, { body, skipReason: null, skipDetail: null });
}

export async function commitSkip(
  job: Job,
  handler: Handler,
  { reason, detail }: SkipJob,
): Promise<void> {
  // Such a kind has a subject to settle, which only its own routines can do.
  if (handler.commit) throw new JobFailure(reason, { permanent: true, detail });
  return complete(job, handler, { body: null, skipReason: reason, skipDetail: storable(detail) });
}

export function requireHeld(held: boolean | undefined): void {
  if (held !== true) throw new LeaseLost();
}

function storable(detail: string | undefined): string | null {
  return detail?.slice(0, MAX_DETAIL_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, ' ') ?? null;
}

async function complete(
  job: Job,
  { revision: handlerRevision = 1 }: Handler,
  output: { body: string | null; skipReason: string | null; skipDetail: string | null },
): Promise<void> {
  requireHeld((await job.lease.settle(completeJob, { ...output, handlerRevision }))?.held);
}
