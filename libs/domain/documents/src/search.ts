import { pastPrefix } from '@mailroom/database';
import type { EntityManager, SelectQueryBuilder } from 'typeorm';
import { documentViews, type DocumentSummary } from './rows';

type DocumentQuery = SelectQueryBuilder<DocumentSummary>;

/** Past this many hits a word is just common, and counting on would cost more than it saves. */
const COMMON = 1000;

/**
 * Each word must begin a word of the document. Only the rarest is a join, which may lead the plan.
 * Given several joins, a planner takes common words for a rare combination, and reads all their hits.
 */
export async function requireWords(
  manager: EntityManager,
  query: DocumentQuery,
  workspaceId: string,
  words: string[],
): Promise<void> {
  for (const [n, word] of (await rarestFirst(manager, workspaceId, words)).entries()) {
    const [condition, range] = beginsWith(word, n);
    const hits = hitsIn(query, 'words', n === 0 ? '1' : 'MIN(hit.word)', condition);
    query.andWhere(n === 0 ? `EXISTS ${hits}` : `${hits} IS NOT NULL`, range);
  }
}

export function requireTag(query: DocumentQuery, tag: string): void {
  query.andWhere(`EXISTS ${hitsIn(query, 'tags', '1', 'hit.tag = :tag')}`, { tag });
}

async function rarestFirst(
  manager: EntityManager,
  workspaceId: string,
  words: string[],
): Promise<string[]> {
  if (words.length < 2) return words;
  let fewest = COMMON;
  const ordered: string[] = [];
  for (const word of words.toSorted((a, b) => b.length - a.length)) {
    const hits = await manager
      .createQueryBuilder(documentViews.words, 'hit')
      .select('hit.documentId')
      .where({ workspaceId })
      .andWhere(...beginsWith(word, 0))
      .limit(fewest + 1)
      .getRawMany();
    if (hits.length < fewest) ordered.unshift(word);
    else ordered.push(word);
    fewest = Math.min(fewest, hits.length);
  }
  return ordered;
}

// A range, since LIKE cannot use an index under row-level security.
function beginsWith(word: string, n: number): [string, Record<string, string>] {
  return [
    `hit.word >= :from${n} AND hit.word < :to${n}`,
    { [`from${n}`]: word, [`to${n}`]: pastPrefix(word) },
  ];
}

function hitsIn(
  query: DocumentQuery,
  view: 'tags' | 'words',
  selection: string,
  condition: string,
): string {
  return query
    .subQuery()
    .select(selection)
    .from(documentViews[view].options.name, 'hit')
    .where('hit.workspaceId = doc.workspaceId AND hit.documentId = doc.id')
    .andWhere(condition)
    .getQuery();
}
