import {
  batched,
  findRow,
  takePage,
  type Database,
  type Page,
  type PageRequest,
} from '@mailroom/database';
import { documentRoutines } from './routines';
import { documentViews, type DocumentKey, type DocumentSummary, type GatedVersion } from './rows';

const readOne = batched(documentRoutines.read);

export async function findDocument(
  database: Database,
  key: DocumentKey,
): Promise<DocumentSummary | undefined> {
  return (await database.call(readOne, { keys: [key], onlyWithVerdict: false }))[0];
}

/** Highest number first. */
export function listVersions(
  database: Database,
  { workspaceId, id: documentId }: DocumentKey,
  { limit, after }: PageRequest<number>,
): Promise<Page<GatedVersion>> {
  return database.read(workspaceId, (manager) => {
    const query = manager
      .createQueryBuilder(documentViews.versions, 'v')
      .where({ workspaceId, documentId });
    if (after !== undefined) query.andWhere('v.number < :after', { after });
    return takePage(query.orderBy('v.number', 'DESC'), limit);
  });
}

export function findVersion(
  database: Database,
  { workspaceId, id: documentId }: DocumentKey,
  number: number,
): Promise<GatedVersion | null> {
  return findRow(database, documentViews.versions, { workspaceId, documentId, number });
}
