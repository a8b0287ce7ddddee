import { useSyncExternalStore } from 'react';

// Routes live in the fragment, so that search terms and ids reach no proxy's log.

export interface Route {
  /** `#/documents/ID` gives `['documents', 'ID']`. */
  path: string[];
  query: URLSearchParams;
}

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  const [path = '', ...query] = hash.slice(1).split('?');
  return { path: path.split('/').filter(Boolean), query: new URLSearchParams(query.join('?')) };
}

/** `href('/documents', { tag })`. Empty values are left out. */
export function href(path: string, query: Record<string, string | undefined> = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `#${path}?${new URLSearchParams(given).toString()}` : `#${path}`;
}

/** With `replace`, the Back button skips the place that is left. */
export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', to);
  dispatchEvent(new HashChangeEvent('hashchange'));
}
