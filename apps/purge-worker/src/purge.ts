import { BLOBS_DISCARDED, deletionRoutines, sweepRoutines } from '@mailroom/documents';
import { Storage, blobName } from '@mailroom/storage';
import { JobHandler, type Handler, type Job } from '@mailroom/worker';
import { WORKSPACE_DELETED, offboardingRoutines } from '@mailroom/workspaces';

const DOCUMENTS_PER_BATCH = 100;
// Under the 5,000 locks at which SQL Server takes the whole table's.
const ROWS_PER_BATCH = 1000;
const BLOBS_PER_SWEEP = 1000;
const DELETES_AT_ONCE = 8;

interface Blob {
  container: string;
  name: string;
  /** In a workspace's purge, whose job names no document. */
  documentId?: string | null;
}

@JobHandler('purge')
export class Purge implements Handler<Blob[]> {
  constructor(private readonly storage: Storage) {}

  async run(job: Job): Promise<Blob[]> {
    const blobs = await blobsOf(job);
    for (let start = 0; start < blobs.length; start += DELETES_AT_ONCE) {
      await Promise.all(
        blobs
          .slice(start, start + DELETES_AT_ONCE)
          .map(({ container, name }) =>
            this.storage.container(container).delete(name, { signal: job.signal }),
          ),
      );
    }
    if (job.eventType !== BLOBS_DISCARDED) await eraseText(job, blobs);
    return blobs;
  }

  async commit(job: Job, blobs: Blob[]): Promise<boolean> {
    return (await finish(job, blobs))?.held ?? false;
  }
}

async function eraseText({ lease, signal }: Job, blobs: Blob[]): Promise<void> {
  const documentIds = blobs.flatMap(({ documentId }) => documentId ?? []);
  while ((await lease.call(deletionRoutines.eraseSomeText, { documentIds }))?.more) {
    signal.throwIfAborted();
  }
}

function finish({ lease, eventType }: Job, blobs: Blob[]): Promise<{ held: boolean } | undefined> {
  switch (eventType) {
    case WORKSPACE_DELETED:
      return lease.call(offboardingRoutines.finishPurge, { blobs, rowLimit: ROWS_PER_BATCH });
    case BLOBS_DISCARDED:
      return lease.call(sweepRoutines.finish, { blobs });
    default:
      return lease.call(deletionRoutines.finishPurge, {});
  }
}

async function blobsOf({ lease, eventType, workspaceId }: Job): Promise<Blob[]> {
  if (eventType === WORKSPACE_DELETED) {
    return lease.callForRows(offboardingRoutines.beginPurge, { limit: DOCUMENTS_PER_BATCH });
  }
  const rows =
    eventType === BLOBS_DISCARDED
      ? await lease.callForRows(sweepRoutines.begin, { limit: BLOBS_PER_SWEEP })
      : await lease.callForRows(deletionRoutines.beginPurge, {});
  return rows.map(({ container, blobId }) => ({ container, name: blobName(workspaceId, blobId) }));
}
