import type { Database } from '@mailroom/database';
import { unlessAborted } from '@mailroom/runtime';
import { BLOCK_BYTES, UPLOADS_CONTAINER, blobName, type Storage } from '@mailroom/storage';
import { MeasuredContent, type Measurements } from './measured-content';
import { release, type UploadReservations } from './reservations';
import { UploadLease } from './upload-lease';

/**
 * Writes an upload's blob under the lease of its row, for the caller to commit. Whatever happens next,
 * that row accounts for the blob. Undefined if the workspace is deleted.
 */
export async function storeUpload(
  database: Database,
  storage: Storage,
  reservations: UploadReservations,
  { workspaceId, content: sent }: { workspaceId: string; content: AsyncIterable<Buffer> },
): Promise<(Measurements & { blobId: string }) | undefined> {
  const reservation = await reservations.take(workspaceId);
  if (reservation === undefined) return undefined;
  const { blobId } = reservation;
  const lease = new UploadLease(database, reservation);
  const { signal } = lease;
  const content = new MeasuredContent(sent, signal);

  try {
    const container = storage.container(UPLOADS_CONTAINER);
    await unlessAborted(
      container.write(blobName(workspaceId, blobId), content, { signal }),
      signal,
    );
    return { blobId, ...(await content.measurements()) };
  } catch (error) {
    // After the last byte, storage may yet make the blob, so the row waits out its lease.
    if (!content.hasEnded) {
      const written = content.size >= BLOCK_BYTES;
      await release(database, { workspaceId, blobIds: [blobId], written });
    }
    if (lease.workspaceDeleted) return undefined;
    throw error;
  } finally {
    lease.stop();
  }
}
