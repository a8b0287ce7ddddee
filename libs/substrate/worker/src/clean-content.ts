import type { Readable } from 'node:stream';
import { defineRoutine } from '@mailroom/database';
import { LEASE_KEY } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import { UPLOADS_CONTAINER, type Storage } from '@mailroom/storage';
import { SkipJob, type CleanContentJob, type Job } from './handler';
import { openBlob } from './open-blob';

export const openCleanContent = defineRoutine('open_clean_content', LEASE_KEY, {
  blobId: 'uuid?',
  etag: 'text?',
  contentType: 'text?',
  size: 'bigint?',
});

/** The job's bytes through the content gate, pinned to the ETag that was scanned. */
export async function openContent(job: Job, storage: Storage): Promise<Readable> {
  return openBlob(job, storage, { container: UPLOADS_CONTAINER, ...(await passGate(job)) });
}

export async function describeContent(job: Job): ReturnType<CleanContentJob['describeContent']> {
  const { contentType, size } = await passGate(job);
  return { contentType, size };
}

async function passGate(
  job: Job,
): Promise<{ blobId: string; etag: string; contentType: string; size: number }> {
  const gate = await unlessAborted(job.lease.callOne(openCleanContent, {}), job.signal);
  const { blobId, etag, contentType, size } = gate;
  if (blobId === null || etag === null || contentType === null || size === null) {
    throw new SkipJob('content_blocked');
  }
  return { blobId, etag, contentType, size };
}
