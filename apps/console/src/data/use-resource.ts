import { useEffect, useEffectEvent, useState } from 'react';
import { isLasting } from './errors';
import { Store } from './store';

export interface Resource<Data> {
  /** Kept through a failed refresh, unless the API says that it is gone or forbidden. */
  data?: Data;
  error?: unknown;
}

/** How long until the next read. `Infinity` reads again only after an action. */
export type Pace<Data> = number | ((data: Data) => number);

export const LIVE_MS = 1000;
export const IDLE_MS = 5000;

const changes = new Store(0);

/** Has everything on the page read again. */
export const refresh = (): void => changes.set(changes.get() + 1);

/** Reads now, and keeps reading while the tab is visible. A new `key` starts afresh. */
export function useResource<Data>(
  key: string,
  load: (signal: AbortSignal) => Promise<Data>,
  pace: Pace<Data> = IDLE_MS,
): Resource<Data> {
  const [state, setState] = useState<Resource<Data> & { key?: string }>({});

  const read = useEffectEvent(async (signal: AbortSignal): Promise<number> => {
    try {
      const data = await load(signal);
      if (!signal.aborted) setState({ key, data });
      return typeof pace === 'number' ? pace : pace(data);
    } catch (error) {
      if (signal.aborted) return Infinity;
      setState((last) => ({ ...(last.key === key && !isLasting(error) && last), key, error }));
      return IDLE_MS;
    }
  });

  useEffect(() => {
    const ended = new AbortController();
    let wake = (): void => undefined;
    const unsubscribe = changes.subscribe(() => wake());
    const onShown = (): void => {
      if (!document.hidden) wake();
    };
    document.addEventListener('visibilitychange', onShown, { signal: ended.signal });

    // One read at a time, so that a slow API is never sent more.
    void (async () => {
      while (!ended.signal.aborted) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        const waitMs = await read(ended.signal);
        const timer = waitMs < Infinity ? setTimeout(onShown, waitMs) : undefined;
        await woken;
        clearTimeout(timer);
      }
    })();

    return () => {
      ended.abort();
      unsubscribe();
      wake();
    };
  }, [key]);

  return state.key === key ? state : {};
}
