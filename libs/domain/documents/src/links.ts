import { randomUUID } from 'node:crypto';
import { defineRoutine, wordsOf, type Database, type RowOf } from '@mailroom/database';
import { UPLOADS_CONTAINER, blobName, type Storage } from '@mailroom/storage';
import { MeasuredContent, type Measurements } from './measured-content';

const REFUSALS = ['used', 'suspended', 'deleted'] as const;

/** Why a link that is signed and in time does not work. `suspended` and `deleted` are its workspace. */
export type LinkRefusal = (typeof REFUSALS)[number] | 'revoked';

export const linkRoutines = {
  check: defineRoutine(
    'check_link',
    { workspaceId: 'uuid', documentId: 'uuid?', keyId: 'uuid?' },
    { state: ['active', 'revoked', ...REFUSALS] },
  ),
  acceptUpload: defineRoutine(
    'accept_linked_upload',
    {
      workspaceId: 'uuid',
      documentId: 'uuid',
      name: 'text',
      words: 'json',
      externalId: 'text?',
      blobId: 'uuid',
      size: 'bigint',
      sha256: 'text',
      contentType: 'text',
      correlationId: 'uuid',
    },
    { outcome: ['accepted', ...REFUSALS], jobId: 'uuid?' },
  ),
};

interface LinkedUpload {
  workspaceId: string;
  documentId: string;
  name: string;
  externalId: string | null;
  correlationId: string;
  /** Must throw, rather than end, unless the whole request arrived intact. */
  content: AsyncIterable<Buffer>;
}

/** Stores the bytes, then commits their record, which alone spends the link. */
export async function acceptLinkedUpload(
  database: Database,
  storage: Storage,
  { content: sent, ...upload }: LinkedUpload,
): Promise<RowOf<typeof linkRoutines.acceptUpload.columns> & Measurements> {
  const [blobId, content] = [randomUUID(), new MeasuredContent(sent)];
  await storage.container(UPLOADS_CONTAINER).write(blobName(upload.workspaceId, blobId), content);
  const measurements = await content.measurements();
  const values = { ...upload, ...measurements, blobId, words: wordsOf(upload.name) };
  return { ...(await database.callOne(linkRoutines.acceptUpload, values)), ...measurements };
}
