import { completeJob } from '@mailroom/job-truth';
import { LeaseLost } from '@mailroom/lease';
import type { KindManifest } from '@mailroom/manifest';
import type { Storage } from '@mailroom/storage';
import { commitDocuments } from './children/commit-documents';
import { DocumentsOutput } from './documents-output';
import { FileOutput, storeFile } from './file-output';
import { JobFailure, type Handler, type Job, type SkipJob } from './handler';
import { outputRoutines } from './routines';
import { TextOutput, draftText } from './text-output';
import type { Kind } from './worker-context';

const MAX_OUTPUT_BYTES = 256 * 1024;
const MAX_DETAIL_LENGTH = 300;

export type CommittingKind = Pick<Kind, 'kind' | 'output' | 'handler' | 'uploadLimits'>;

/** Ends the job with the handler's result, or throws LeaseLost. */
export async function commitResult(
  job: Job,
  { kind, output, handler, uploadLimits }: CommittingKind,
  storage: Storage,
  result: unknown,
): Promise<void> {
  if (handler.commit) return handler.commit(job, result).then(requireHeld);

  const form = formOf(result);
  if (form !== (output ?? 'json')) {
    const detail = `The handler returned ${form}, but the manifest's output is ${output ?? 'json'}.`;
    throw new JobFailure('invalid_output', { permanent: true, detail });
  }

  const handlerRevision = handler.revision ?? 1;
  if (result instanceof DocumentsOutput) {
    return commitDocuments({ job, storage, limits: uploadLimits, handlerRevision }, result);
  }
  if (result instanceof FileOutput) {
    const values = { ...(await storeFile(job, storage, kind, result)), handlerRevision };
    requireHeld((await job.lease.call(outputRoutines.completeWithFile, values))?.held);
    return;
  }
  if (result instanceof TextOutput) {
    const values = { ...(await draftText(job, result.pages)), handlerRevision };
    requireHeld((await job.lease.call(outputRoutines.completeWithText, values))?.held);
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

function formOf(result: unknown): NonNullable<KindManifest['output']> {
  if (result instanceof DocumentsOutput) return 'documents';
  if (result instanceof FileOutput) return 'file';
  return result instanceof TextOutput ? 'text' : 'json';
}

function storable(detail: string | undefined): string | null {
  return detail?.slice(0, MAX_DETAIL_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, ' ') ?? null;
}

async function complete(
  job: Job,
  { revision: handlerRevision = 1 }: Handler,
  output: { body: string | null; skipReason: string | null; skipDetail: string | null },
): Promise<void> {
  requireHeld((await job.lease.call(completeJob, { ...output, handlerRevision }))?.held);
}
