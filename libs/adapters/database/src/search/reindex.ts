import type { Dialect, Query } from '../dialect';
import { defineRoutine, encodeArguments, type Routine } from '../routine';
import type { Script } from '../scripts';
import type { RowOf, Shape } from '../shape';
import { pagesOf, partsOf } from './text-parts';
import { wordsOf } from './words';

const DOCUMENTS_AT_ONCE = 20;

// Result columns have one-word names, which both dialects return unchanged.
export const reindexRoutines = {
  list: defineRoutine(
    'list_names_and_texts',
    { after: 'uuid?', limit: 'integer' },
    { id: 'uuid', name: 'text', reading: 'uuid?' },
  ),
  read: defineRoutine(
    'read_stored_text',
    { readingId: 'uuid' },
    { number: 'integer', source: 'text', text: 'text' },
  ),
  store: defineRoutine(
    'reindex_document',
    { documentId: 'uuid', words: 'json', readingId: 'uuid?', parts: 'json' },
    {},
  ),
};

export function asksForReindex(due: Script[]): boolean {
  const names = due.map(({ name }) => name);
  return (
    names.some((name) => name.includes('-reindex-')) && names.includes(reindexRoutines.store.name)
  );
}

/** Indexes every stored name and text anew, in a migration's transaction. SQL cannot fold words. */
export async function reindex(dialect: Dialect, query: Query): Promise<void> {
  const call = <P extends Shape, C extends Shape>(
    routine: Routine<P, C>,
    values: RowOf<P>,
  ): Promise<RowOf<C>[]> => query(dialect.callStatement(routine), encodeArguments(routine, values));

  for (let after: string | null = null; ;) {
    const rows: RowOf<typeof reindexRoutines.list.columns>[] = await call(reindexRoutines.list, {
      after,
      limit: DOCUMENTS_AT_ONCE,
    });
    if (rows.length === 0) return;
    for (const { id: documentId, name, reading: readingId } of rows) {
      const stored = readingId === null ? [] : await call(reindexRoutines.read, { readingId });
      const parts = [...partsOf(pagesOf(stored))];
      await call(reindexRoutines.store, { documentId, words: wordsOf(name), readingId, parts });
      after = documentId;
    }
  }
}
