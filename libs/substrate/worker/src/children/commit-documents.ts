import { createHash } from 'node:crypto';
import { wordsOf } from '@mailroom/database';
import { LeaseLost } from '@mailroom/lease';
import { unlessAborted } from '@mailroom/runtime';
import { UPLOADS_CONTAINER, blobName, type Storage, type UploadLimits } from '@mailroom/storage';
import type { ChildDocument, DocumentsOutput } from '../documents-output';
import { JobFailure, SkipJob, type Job } from '../handler';
import { MeasuredOutput, isWhole, reserveBlob } from '../output-blob';
import { childName } from './child-name';
import { Room, throwIfRefused } from './room';
import { childRoutines } from './routines';

interface Commit {
  job: Job;
  storage: Storage;
  limits: UploadLimits;
  handlerRevision: number;
}

interface StoredChild {
  blobId: string;
  name: string;
  nameSha256: string;
  words: string[];
  size: number;
  sha256: string;
}

/**
 * Writes each child under a reserved upload, then commits them all with the job's end. However else
 * the attempt ends, those reservations expire with its lease, and their blobs are swept.
 */
export async function commitDocuments(commit: Commit, output: DocumentsOutput): Promise<void> {
  const { job, limits, handlerRevision } = commit;
  const children = await unlessAborted(storeChildren(commit, output), job.signal);
  const answer = await job.lease.call(childRoutines.complete, {
    children: children.map((child, index) => ({ place: index + 1, ...child })),
    storedBytes: limits.storedBytes,
    backlog: limits.backlog,
    handlerRevision,
  });
  if (!answer?.held) throw new LeaseLost();
  throwIfRefused(answer);
}

async function storeChildren(
  commit: Commit,
  { documents }: DocumentsOutput,
): Promise<StoredChild[]> {
  const room = new Room(commit.job, commit.limits);
  const children: StoredChild[] = [];
  for await (const document of documents) {
    commit.job.signal.throwIfAborted();
    checkShape(document);
    await room.take({ documents: 1 });
    children.push(await storeChild(commit, room, document));
  }
  return children;
}

async function storeChild(
  { job, storage, limits }: Commit,
  room: Room,
  { name: givenName, content }: ChildDocument,
): Promise<StoredChild> {
  const { workspaceId, signal } = job;
  const blobId = await reserveBlob(job);
  const measured = new MeasuredOutput(content, signal, async (bytes, size) => {
    if (size > limits.uploadBytes) {
      const limit = limits.uploadBytes.toLocaleString('en');
      throw new SkipJob(
        'too_large',
        `A document is over the limit of ${limit} bytes for an upload.`,
      );
    }
    await room.take({ bytes });
  });

  await storage
    .container(UPLOADS_CONTAINER)
    .create(blobName(workspaceId, blobId), measured, { signal });
  const name = childName(givenName);
  const nameSha256 = createHash('sha256').update(name).digest('hex');
  return { blobId, name, nameSha256, words: wordsOf(name), ...measured.measurements() };
}

function checkShape(document: unknown): void {
  const { name, content } = Object(document) as Record<string, unknown>;
  if (typeof name === 'string' && (isWhole(content) || Symbol.asyncIterator in Object(content)))
    return;
  const detail = 'Each document needs a name, and content that is text, bytes or a stream.';
  throw new JobFailure('invalid_output', { permanent: true, detail });
}
