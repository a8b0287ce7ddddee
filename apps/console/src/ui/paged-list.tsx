import { useRef, useState, type ReactNode } from 'react';
import { IDLE_MS, LIVE_MS, useResource } from '../data/use-resource';
import { Empty, Loaded } from './states';

interface PagedListProps<Item> {
  /** Names the list and its filters. A new one goes back to the first page. */
  id: string;
  load: (
    page: { limit: number; cursor?: string },
    signal: AbortSignal,
  ) => Promise<{ items: Item[]; nextCursor: string | null }>;
  /** While one item is about to change, the page is read every second. */
  isLive?: (item: Item) => boolean;
  limit?: number;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** One page at a time, newest first, so that a long list costs no more than a short one. */
export function PagedList<Item>(props: PagedListProps<Item>): ReactNode {
  const { id, load, isLive = () => false, limit = 25, empty, children } = props;
  const [place, setPlace] = useState({ id, cursors: [] as string[] });
  if (place.id !== id) setPlace({ id, cursors: [] });
  const cursors = place.id === id ? place.cursors : [];
  const cursor = cursors.at(-1);
  const page = useResource(
    `${id} ${cursor ?? ''}`,
    (signal) => load({ limit, cursor }, signal),
    ({ items }) => (items.some(isLive) ? LIVE_MS : IDLE_MS),
  );
  const next = page.data?.nextCursor;

  const top = useRef<HTMLDivElement>(null);
  const turnTo = (to: string[] | false, label: string): ReactNode => (
    <button
      type="button"
      aria-disabled={!to}
      onClick={() => {
        if (!to) return;
        setPlace({ id, cursors: to });
        top.current?.scrollIntoView({ block: 'nearest' });
      }}
    >
      {label}
    </button>
  );

  const nothing = cursor === undefined ? empty : <Empty title="Nothing is left on this page" />;
  return (
    <div className="paged" ref={top}>
      <Loaded resource={page}>{({ items }) => (items.length ? children(items) : nothing)}</Loaded>
      {(cursor ?? next) && (
        <div className="pager">
          <span aria-live="polite">Page {cursors.length + 1}</span>
          {turnTo(cursors.length > 0 && cursors.slice(0, -1), 'Newer')}
          {turnTo(next ? [...cursors, next] : false, 'Older')}
        </div>
      )}
    </div>
  );
}
