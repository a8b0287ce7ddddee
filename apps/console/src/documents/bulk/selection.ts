import type { Document, Mailroom } from '@mailroom/client';
import { useRef } from 'react';
import { Store, useStore } from '../../data/store';
import { sessionNumber } from '../../shell/stored-key';
import { formatNumber } from '../../ui/format';
import type { Filter } from '../filters';

const MOST_SELECTED = 10_000;

/** Each document's name, by its id. */
export type Selected = ReadonlyMap<string, string>;

const NOTHING: Selected = new Map();

// It outlasts a look at a document, but belongs to one filter: another would hide what it holds.
const selection = new Store({ filter: '', selected: NOTHING });
sessionNumber.subscribe(() => selection.set({ filter: '', selected: NOTHING }));

export interface Selection {
  selected: Selected;
  set: (documents: Document[], on: boolean) => void;
  /** With `extend`, all the rows from the one that was chosen last. */
  toggle: (document: Document, extend: boolean) => void;
  /** Those that match now. What arrives later is not selected unseen. */
  selectAllMatching: (client: Mailroom) => Promise<void>;
  clear: () => void;
}

export function deselect(id: string): void {
  const { filter, selected } = selection.get();
  const rest = new Map(selected);
  if (rest.delete(id)) selection.set({ filter, selected: rest });
}

export function useSelection(query: Filter, rows: Document[]): Selection {
  const unsorted = { ...query, sort: undefined };
  const filter = JSON.stringify(unsorted);
  const kept = useStore(selection);
  const selected = kept.filter === filter ? kept.selected : NOTHING;
  const anchor = useRef<string>(undefined);

  const set: Selection['set'] = (documents, on) => {
    const next = new Map(selected);
    for (const { id, name } of documents) {
      if (on) next.set(id, name);
      else next.delete(id);
    }
    selection.set({ filter, selected: next });
  };

  const toggle: Selection['toggle'] = (document, extend) => {
    const to = rows.indexOf(document);
    const last = rows.findIndex(({ id }) => id === anchor.current);
    const from = extend && last >= 0 ? last : to;
    anchor.current = document.id;
    set(rows.slice(Math.min(from, to), Math.max(from, to) + 1), !selected.has(document.id));
  };

  const selectAllMatching: Selection['selectAllMatching'] = async (client) => {
    const before = selection.get();
    const all = new Map<string, string>();
    for await (const { id, name } of client.documents({ ...unsorted, limit: 500 })) {
      // The user has chosen otherwise meanwhile.
      if (selection.get() !== before) return;
      all.set(id, name);
      if (all.size > MOST_SELECTED) {
        throw new Error(
          `More than ${formatNumber(MOST_SELECTED)} documents match, which is the most that can be selected. Narrow the search.`,
        );
      }
    }
    selection.set({ filter, selected: all });
  };

  const clear = (): void => selection.set({ filter, selected: NOTHING });
  return { selected, set, toggle, selectAllMatching, clear };
}
