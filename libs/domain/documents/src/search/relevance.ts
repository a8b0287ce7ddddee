import type { Page, PageRequest, Position } from '@mailroom/database';
import type { Hit, Match } from './matches';

/** Matches are ranked in groups of this many, the newest group first, so that a page's cost has a bound. */
export const RANKED_TOGETHER = 1000;

// BM25's usual constants, with a page's length standing for the average.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const USUAL_SIZE = 3000;
/** More than any number of hits in a text can give. */
const IN_NAME = 1;

export interface RankPosition extends Position {
  score: number;
  /** Its group holds the matches that come after this. */
  group: Position;
}

type RankedMatch = Match & RankPosition;

const LAST_ID = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

export async function pageByRelevance(
  find: (count: number, after: Position | undefined) => Promise<Match[]>,
  { limit, after }: PageRequest<RankPosition>,
): Promise<Page<RankedMatch>> {
  const rows: RankedMatch[] = [];
  for (let start = after?.group; ;) {
    const matches = await find(RANKED_TOGETHER + 1, start);
    const hasNextGroup = matches.splice(RANKED_TOGETHER).length > 0;
    // The first group begins at its newest match, so that later uploads do not shift it.
    const group = start ?? { createdAt: matches[0]?.createdAt ?? new Date(0), id: LAST_ID };
    const ranked = matches
      .map((match) => ({ ...match, group, score: scoreOf(match.hits) }))
      .sort(bestFirst);
    rows.push(...ranked.filter((match) => group !== after?.group || bestFirst(after, match) < 0));
    if (rows.length >= limit || !hasNextGroup) {
      return { rows: rows.slice(0, limit), more: rows.length > limit || hasNextGroup };
    }
    start = matches.at(-1);
  }
}

/** A whole number, so that it survives a cursor. */
function scoreOf(all: Hit[]): number {
  let score = 0;
  for (const { isInName, hits, size, part } of all) {
    const count = part === null ? 0 : Math.max(hits, 1);
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * size) / USUAL_SIZE);
    score += (isInName ? IN_NAME : 0) + count / (count + damping);
  }
  return Math.round(score * 1e6);
}

function bestFirst(a: RankPosition, b: RankPosition): number {
  const byId = Number(a.id < b.id) - Number(a.id > b.id);
  return b.score - a.score || b.createdAt.getTime() - a.createdAt.getTime() || byId;
}
