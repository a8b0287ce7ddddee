import type { Database, Page, PageRequest } from '@mailroom/database';
import type { DocumentSummary } from '../rows';
import { selectDocuments, type DocumentFilter } from './filter';
import { MatchFinder, type Match } from './matches';
import { pageByRelevance, type RankPosition } from './relevance';
import { searchRoutines } from './routines';
import { snippetOf } from './snippet';
import { termsOf, type Term } from './terms';

export interface FoundDocument extends DocumentSummary {
  /** If a term was found in its text. */
  match?: { page: number; snippet: string };
}

export type RankedDocument = FoundDocument & RankPosition;

const NOTHING = { rows: [], more: false };

export async function listDocuments(
  database: Database,
  workspaceId: string,
  filter: DocumentFilter,
  page: PageRequest,
): Promise<Page<FoundDocument>> {
  const selection = { ...filter, workspaceId };
  const terms = termsOf(filter.q ?? '');
  if (filter.q?.trim() && terms.length === 0) return NOTHING;
  if (terms.length === 0 && !filter.fields?.length)
    return selectDocuments(database, selection, page);

  const matches = await new MatchFinder(database, selection, terms, page.limit + 1).findAfter(
    page.after,
  );
  const more = matches.splice(page.limit).length > 0;
  return { rows: await describe(database, workspaceId, terms, matches), more };
}

export async function listByRelevance(
  database: Database,
  workspaceId: string,
  filter: DocumentFilter,
  page: PageRequest<RankPosition>,
): Promise<Page<RankedDocument>> {
  const terms = termsOf(filter.q ?? '');
  if (terms.length === 0) return NOTHING;
  const { rows, more } = await pageByRelevance(
    (count, after) =>
      new MatchFinder(database, { ...filter, workspaceId }, terms, count).findAfter(after),
    page,
  );
  return { rows: await describe(database, workspaceId, terms, rows), more };
}

/** Adds each match's summary and snippet. One that was deleted meanwhile is left out. */
async function describe<Found extends Match>(
  database: Database,
  workspaceId: string,
  terms: Term[],
  matches: Found[],
): Promise<(Found & FoundDocument)[]> {
  if (matches.length === 0) return [];
  const ids = matches.map(({ id }) => id);
  const inText = (term: number): string => terms[term]?.inText ?? '';
  // The longest term says the most about why a document was found.
  const shown = matches.flatMap(({ hits }) =>
    hits
      .filter(({ part }) => part !== null)
      .sort((a, b) => inText(b.term).length - inText(a.term).length)
      .slice(0, 1),
  );
  const [summaries, excerpts] = await Promise.all([
    selectDocuments(database, { workspaceId, ids }, { limit: ids.length }),
    shown.length > 0
      ? database.call(searchRoutines.readExcerpts, { workspaceId, parts: shown })
      : [],
  ]);

  const summaryOf = byId(summaries.rows);
  const hitOf = byId(shown);
  const excerptOf = byId(excerpts);
  return matches.flatMap((found) => {
    const summary = summaryOf.get(found.id);
    const hit = hitOf.get(found.id);
    const excerpt = excerptOf.get(found.id);
    const match = hit &&
      excerpt && { page: excerpt.page, snippet: snippetOf(excerpt.text, inText(hit.term)) };
    return summary ? { ...found, ...summary, match } : [];
  });
}

const byId = <Row extends { id: string }>(rows: Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [row.id, row]));
