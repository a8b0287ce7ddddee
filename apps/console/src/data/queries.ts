import { QueryClient } from '@tanstack/react-query';
import { soon } from './soon';

export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      // Nothing is kept for a page that was left: it would be shown, or edited, as if current.
      gcTime: 0,
      // A page says at once that a read failed, offline too, and then reads again at its own pace.
      retry: false,
      networkMode: 'always',
    },
  },
});

/** Has everything on the page read again. A read that is under way is left to finish. */
export function refresh(): void {
  void queries.invalidateQueries(undefined, { cancelRefetch: false });
}

/** For work that changes many things in a row. */
export const refreshSoon = soon(1000, refresh);

/** After a change. A read that is under way may be from before it, and so starts over. */
export const readAfresh = (): Promise<void> => queries.invalidateQueries();
