import { isUuid, type Database } from '@mailroom/database';
import { blobName, type Storage } from '@mailroom/storage';
import { restoreRoutines } from './routines';

export interface ProtectedOrphan {
  container: string;
  name: string;
  size: number;
  writtenAt: Date;
}

/** To the reconciler, an upload that the database has forgotten looks like an orphan. */
export async function protectOrphans(
  database: Database,
  storage: Storage,
  containers: string[],
): Promise<ProtectedOrphan[]> {
  const orphans: ProtectedOrphan[] = [];
  for (const container of containers) {
    for await (const page of storage.container(container).list()) {
      const blobs = page.flatMap(({ name }) => {
        const [workspaceId, blobId] = name.split('/');
        const isOurs = isUuid(workspaceId) && isUuid(blobId);
        return isOurs && name === blobName(workspaceId, blobId)
          ? { name, workspaceId, blobId }
          : [];
      });
      const rows = await database.call(restoreRoutines.protect, { container, blobs });
      const unknown = new Set(rows.map(({ name }) => name));
      for (const { name, size, writtenAt } of page) {
        if (unknown.has(name)) orphans.push({ container, name, size, writtenAt });
      }
    }
  }
  return orphans;
}
