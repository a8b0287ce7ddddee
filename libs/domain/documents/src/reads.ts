import {
  findRow,
  newestFirst,
  takePage,
  wordsOf,
  type Database,
  type Page,
  type PageRequest,
} from '@mailroom/database';
import { documentRoutines } from './routines';
import {
  documentViews,
  type DocumentKey,
  type DocumentSummary,
  type GatedVersion,
  type SecurityStatus,
} from './rows';
import { requireTag, requireWords } from './search';

export interface DocumentFilter {
  securityStatus?: SecurityStatus;
  tag?: string;
  externalId?: string;
  updatedSince?: Date;
  /** Each of its words must begin a word of the document's name, or of its current version's text. */
  q?: string;
}

const MAX_SEARCH_WORDS = 16;

export async function findDocument(
  database: Database,
  key: DocumentKey,
): Promise<DocumentSummary | undefined> {
  return (await database.call(documentRoutines.read, { keys: [key], onlyWithVerdict: false }))[0];
}

export async function listDocuments(
  database: Database,
  workspaceId: string,
  { securityStatus, tag, externalId, updatedSince, q }: DocumentFilter,
  page: PageRequest,
): Promise<Page<DocumentSummary>> {
  const words = wordsOf(q ?? '').slice(0, MAX_SEARCH_WORDS);
  if (q?.trim() && words.length === 0) return { rows: [], more: false };

  return database.read(workspaceId, async (manager) => {
    const query = manager.createQueryBuilder(documentViews.summaries, 'doc').where({ workspaceId });
    if (securityStatus !== undefined) query.andWhere({ securityStatus });
    if (externalId !== undefined) query.andWhere({ externalId });
    if (updatedSince !== undefined) {
      query.andWhere('doc.updatedAt >= :since', { since: updatedSince.toISOString() });
    }
    if (tag !== undefined) requireTag(query, tag);
    await requireWords(manager, query, workspaceId, words);
    return newestFirst(query, page);
  });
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
