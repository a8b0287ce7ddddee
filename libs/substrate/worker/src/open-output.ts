import { unlessAborted } from '@mailroom/runtime';
import type { Storage } from '@mailroom/storage';
import { JobFailure, SkipJob, type Job } from './handler';
import { inputRoutines } from './input-routines';
import { openBlob } from './open-blob';
import { openText } from './open-text';

/** An output that the job's kind subscribes to, through the content gate. */
export async function openOutput(job: Job, storage: Storage, kind?: string): Promise<unknown> {
  const row = await unlessAborted(
    job.lease.callOne(inputRoutines.openOutput, { kind: kind ?? null }),
    job.signal,
  );
  if (!row.subscribed) {
    const detail = `The manifest does not subscribe to output.${kind ?? 'KIND'}.`;
    throw new JobFailure('not_subscribed', { permanent: true, detail });
  }
  if (row.gate !== 'open') throw new SkipJob('content_blocked');
  if (row.form === 'text') return openText(job);
  if (row.body !== null) return JSON.parse(row.body);

  const { container, blobId, etag, contentType, size } = row;
  if (container === null || blobId === null || etag === null)
    throw new SkipJob('input_unavailable');
  const stream = await openBlob(job, storage, { container, blobId, etag });
  return Object.assign(stream, { contentType, size });
}
