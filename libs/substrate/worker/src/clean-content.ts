import { Readable } from 'node:stream';
import { defineRoutine } from '@mailroom/database';
import { LEASE_KEY, LeaseLost } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import { UPLOADS_CONTAINER, blobName, type Storage } from '@mailroom/storage';
import { SkipJob, type CleanContentJob, type Job } from './handler';

export const openCleanContent = defineRoutine('open_clean_content', LEASE_KEY, {
  blobId: 'uuid?',
  etag: 'text?',
  contentType: 'text?',
  size: 'bigint?',
});

/** The job's bytes through the content gate, pinned to the ETag that was scanned. */
export async function openContent(job: Job, storage: Storage): Promise<Readable> {
  const gate = await passGate(job);
  const { chunks } = await storage
    .container(UPLOADS_CONTAINER)
    .read(blobName(job.workspaceId, gate.blobId), { etag: gate.etag, signal: job.signal });
  // The attempt's end fails a half-read stream. With no listener left, that would end the process.
  return Readable.from(chunks, { objectMode: false }).on('error', () => undefined);
}

export async function describeContent(job: Job): ReturnType<CleanContentJob['describeContent']> {
  const { contentType, size } = await passGate(job);
  return { contentType, size };
}

async function passGate(
  job: Job,
): Promise<{ blobId: string; etag: string; contentType: string; size: number }> {
  const gate = await unlessAborted(job.lease.call(openCleanContent, {}), job.signal);
  if (gate === undefined) throw new LeaseLost();
  const { blobId, etag, contentType, size } = gate;
  if (blobId === null || etag === null || contentType === null || size === null) {
    throw new SkipJob('content_blocked');
  }
  return { blobId, etag, contentType, size };
}
