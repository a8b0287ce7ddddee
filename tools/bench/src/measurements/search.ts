import { listByRelevance, listDocuments } from '@mailroom/documents';
import { startBareDatabase, type BareDatabase } from '../contenders/bare-database';
import type { Arena } from '../contenders/contender';
import { withPlot } from '../contenders/with-contender';
import { median } from '../median';
import { turnsOf, type Plan } from '../plan';
import { SEARCHES, SEARCH_NAMES, type SearchName } from '../searches';
import type { Note } from '../series';
import { plantHistory } from './plant-history';
import { plantTexts } from './plant-texts';

const SIZES = ['Small', 'Large'] as const;
const REPEATS = 7;

/** A first page, under the API's login, among 1,000 texts and among many. */
export function measureSearch(plan: Plan, arena: Arena, note: Note): Promise<void> {
  return withPlot('search', arena, async (plot) => {
    const sides = [];
    for (const size of SIZES) {
      const database = await startBareDatabase(plot);
      await plantHistory(database, size === 'Small' ? 1000 : plan.searchedDocuments, 0);
      await plantTexts(database, plot.signal);
      sides.push({ size, database });
    }
    for (const { size, database } of turnsOf(sides, plan)) {
      for (const name of SEARCH_NAMES) {
        plot.signal.throwIfAborted();
        const times = [];
        for (let run = 0; run < REPEATS; run++) times.push(await timeSearch(database, name));
        note(`${name}Texts${size}`, median(times));
      }
    }
  });
}

async function timeSearch({ api, workspaceId }: BareDatabase, name: SearchName): Promise<number> {
  const { q, rows: expected } = SEARCHES[name];
  const list = name === 'ranked' ? listByRelevance : listDocuments;
  const start = performance.now();
  const { rows } = await list(api, workspaceId, { q }, { limit: 50 });
  if (rows.length !== expected) throw new Error(`${q} found ${rows.length} of ${expected}.`);
  return performance.now() - start;
}
