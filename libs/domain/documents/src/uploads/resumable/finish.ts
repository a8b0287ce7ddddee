import type { Database, RowOf } from '@mailroom/database';
import { sniffContentType } from '@mailroom/inspection';
import { BlobLost, UPLOADS_CONTAINER, blobName, type Storage } from '@mailroom/storage';
import { detailValues, type UploadDetails } from '../../details';
import { resumableRoutines, type ResumableUpload } from './routines';
import { resumeHash } from './running-hash';

/** Makes a document of an upload that is whole. Any request may do so, and several at once. */
export async function finishResumableUpload(
  database: Database,
  storage: Storage,
  upload: ResumableUpload,
  details: UploadDetails & { correlationId: string },
): Promise<RowOf<typeof resumableRoutines.accept.columns>> {
  const { workspaceId, id } = upload;
  try {
    await storage
      .container(UPLOADS_CONTAINER)
      .staged(blobName(workspaceId, id))
      .commit(upload.blocks);
  } catch (error) {
    if (!(error instanceof BlobLost)) throw error;
    await database.call(resumableRoutines.terminate, { workspaceId, id });
    return { outcome: 'expired', documentId: null, jobId: null };
  }
  return database.callOne(resumableRoutines.accept, {
    workspaceId,
    id,
    correlationId: details.correlationId,
    ...detailValues(details),
    sha256: (await resumeHash(upload.hashState)).digest('hex'),
    // An empty file has no first block.
    contentType: upload.contentType ?? (await sniffContentType(Buffer.alloc(0))),
  });
}
