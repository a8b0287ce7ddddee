import type { Database, Position, RowOf } from '@mailroom/database';
import { selectPositions, type Selection } from './filter';
import { searchRoutines } from './routines';
import type { Term } from './terms';

export type Hit = RowOf<typeof searchRoutines.match.columns>;

export interface Match extends Position {
  /** One for each term that it has. */
  hits: Hit[];
}

// SQL Server takes 2,100 parameters in a call.
const MAX_BATCH = 1000;
const MIN_BATCH = 50;
const MAX_PROPOSALS = 20_000;
/** While this share of the documents match, looking at each in turn soon fills a page. */
const DENSE = 0.1;
/** A term in a greater share than this would narrow nothing. */
const COMMON = 0.5;

/**
 * Finds matches, newest first. It looks at the newest documents, which is enough for whatever is
 * common. If few of them match, the index proposes the rest, by the terms that were rare among them.
 * Either way the cost depends on the page and on rare terms' hits, and not on the workspace's size.
 */
export class MatchFinder {
  private readonly found: Match[] = [];
  private readonly hitsByTerm = new Map<number, number>();
  private examined = 0;

  constructor(
    private readonly database: Database,
    private readonly selection: Selection,
    private readonly terms: Term[],
    private readonly wanted: number,
  ) {}

  async findAfter(start: Position | undefined): Promise<Match[]> {
    for (let after = start; this.found.length < this.wanted;) {
      const rare = this.rareTerms();
      if (after && rare.length > 0) {
        await this.followIndex(rare, after);
        break;
      }
      const page = { limit: this.batchSize(), after };
      const { rows, more, last } = await selectPositions(this.database, this.selection, page);
      await this.examine(rows);
      if (!more) break;
      after = last;
    }
    return this.found.slice(0, this.wanted);
  }

  /** As many as should give the missing matches, at the rate so far. */
  private batchSize(): number {
    const rate = (this.found.length + 1) / (this.examined + 1);
    const size = Math.ceil((this.wanted - this.found.length) / rate);
    return Math.min(Math.max(size, MIN_BATCH), MAX_BATCH);
  }

  /** Rarest first, and of two that were not seen, the longer. */
  private rareTerms(): Term[] {
    if (this.found.length >= this.examined * DENSE) return [];
    const hits = ({ term }: Term): number => this.hitsByTerm.get(term) ?? 0;
    const required = this.terms
      .filter(({ isExcluded }) => !isExcluded)
      .sort((a, b) => hits(a) - hits(b) || b.inText.length - a.inText.length);
    // With the rarest go those that are not much commoner: two words may each be common, and never meet.
    const [rarest] = required;
    if (rarest === undefined || hits(rarest) > this.examined * COMMON) return [];
    return required.filter((term) => hits(term) <= (hits(rarest) + 1) * 10);
  }

  private async followIndex(terms: Term[], start: Position): Promise<void> {
    const { database, selection } = this;
    // Most proposals are matches, so the first call asks for few.
    let count = this.wanted * 4;
    for (let after: Position | undefined = start; after !== undefined; count = MAX_PROPOSALS) {
      const proposed: Position[] = await database.call(searchRoutines.propose, {
        workspaceId: selection.workspaceId,
        terms,
        limit: count,
        beforeTime: after.createdAt,
        beforeId: after.id,
      });
      after = proposed[count - 1];
      for (let limit = this.wanted; proposed.length > 0; limit *= 2) {
        const ids = proposed.splice(0, Math.min(limit, MAX_BATCH)).map(({ id }) => id);
        const { rows } = await selectPositions(
          database,
          { ...selection, ids },
          { limit: ids.length },
        );
        await this.examine(rows);
        if (this.found.length >= this.wanted) return;
      }
    }
  }

  private async examine(documents: Position[]): Promise<void> {
    const { database, selection, terms } = this;
    const hitsOf = new Map(documents.map(({ id }): [string, Hit[]] => [id, []]));
    if (terms.length > 0 && documents.length > 0) {
      const values = { workspaceId: selection.workspaceId, ids: [...hitsOf.keys()], terms };
      for (const hit of await database.call(searchRoutines.match, values)) {
        hitsOf.get(hit.id)?.push(hit);
        this.hitsByTerm.set(hit.term, (this.hitsByTerm.get(hit.term) ?? 0) + 1);
      }
    }
    this.examined += documents.length;
    for (const { id, createdAt } of documents) {
      const hits = hitsOf.get(id) ?? [];
      if (
        terms.every(({ term, isExcluded }) => hits.some((hit) => hit.term === term) !== isExcluded)
      ) {
        this.found.push({ id, createdAt, hits });
      }
    }
  }
}
