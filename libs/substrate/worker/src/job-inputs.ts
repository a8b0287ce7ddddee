import { unavailableKindOf } from '@mailroom/job-truth';
import { unlessAborted } from '@mailroom/runtime';
import type { Storage } from '@mailroom/storage';
import { describeContent, openContent } from './clean-content';
import { JobFailure, type DocumentDescription, type FullJob, type Job } from './handler';
import { inputRoutines } from './input-routines';
import { openOutput } from './open-output';
import { openText } from './open-text';

/** Gives a job all that a handler can ask about its subject. */
export function withInputs(job: Job, storage: Storage): FullJob {
  return {
    ...job,
    openContent: () => openContent(job, storage),
    describeContent: () => describeContent(job),
    openText: () => openText(job),
    openOutput: <Output>(kind?: string) => openOutput(job, storage, kind) as Promise<Output>,
    describeUnavailable: () => describeUnavailable(job),
    describeDocument: () => describeDocument(job),
    describeVerdict: () =>
      unlessAborted(job.lease.callOne(inputRoutines.describeVerdict, {}), job.signal),
  };
}

async function describeDocument(job: Job): Promise<DocumentDescription> {
  const row = await unlessAborted(
    job.lease.callOne(inputRoutines.describeDocument, {}),
    job.signal,
  );
  return {
    ...row,
    tags: JSON.parse(row.tags) as DocumentDescription['tags'],
    fields: JSON.parse(row.fields) as DocumentDescription['fields'],
  };
}

async function describeUnavailable(job: Job): ReturnType<FullJob['describeUnavailable']> {
  const kind = unavailableKindOf(job.eventType);
  const { reason } = await unlessAborted(
    job.lease.callOne(inputRoutines.describeMissingOutput, {}),
    job.signal,
  );
  if (kind !== undefined && reason !== null) return { kind, reason };
  const detail = `No output is known to be missing for this job, which ${job.eventType} started.`;
  throw new JobFailure('no_missing_output', { permanent: true, detail });
}
