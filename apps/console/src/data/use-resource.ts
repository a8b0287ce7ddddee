import { MailroomError, type Answer, type Input, type Route } from '@mailroom/client';
import { useQuery, type QueryKey } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useSession } from '../shell/session';
import { isKeyRefused, isLasting } from './errors';

export interface Resource<Data> {
  /** Kept through a failed refresh, unless the API says that it is gone or forbidden. */
  data?: Data;
  error?: unknown;
  /** When `data` was read, if it could not be read since. */
  staleSince?: string;
}

/** How long until the next read. `Infinity` reads again only after an action. */
type Pace<Data> = number | ((data: Data) => number);

export const LIVE_MS = 1000;
export const IDLE_MS = 5000;

const OVERDUE_MS = 10_000;
const OVERDUE = new MailroomError('unreachable', 'The answer is overdue.');

/** Reads a route now, and keeps reading while the tab is visible. */
export function useRead<R extends Route & `GET ${string}`>(
  route: R,
  input: Input<R>,
  pace?: Pace<Answer<R>>,
): Resource<Answer<R>> {
  const { client } = useSession();
  const call = client.call.bind(client) as (route: R, input: Input<R>) => Promise<Answer<R>>;
  return useResource([route, input], (signal) => call(route, { ...input, signal }), pace);
}

/** For what takes more than one call. `key` is shared by the whole page, and names all inputs. */
export function useResource<Data>(
  key: QueryKey,
  load: (signal: AbortSignal) => Promise<Data>,
  pace: Pace<Data> = IDLE_MS,
): Resource<Data> {
  const query = useQuery({
    queryKey: key,
    queryFn: ({ signal }) => load(signal),
    refetchInterval: ({ state: { data, error } }) => {
      if (error !== null || data === undefined) return IDLE_MS;
      const ms = typeof pace === 'number' ? pace : pace(data);
      return ms < Infinity && ms;
    },
  });
  const overdue = useIsOverdue(query.isRefetching);

  // With no data, the library forgets the error during each new try, and the page would flicker.
  const [lastError, setLastError] = useState<unknown>();
  if (query.error !== null && query.error !== lastError) setLastError(query.error);
  if (query.data === undefined) return query.errorUpdateCount > 0 ? { error: lastError } : {};

  const error = query.error ?? (overdue ? OVERDUE : undefined);
  if (error === undefined) return { data: query.data };
  // A form that is drawn from the data must outlast the key, or its typing would go with it.
  if (isLasting(error) && !isKeyRefused(error)) return { error };
  return { data: query.data, error, staleSince: new Date(query.dataUpdatedAt).toISOString() };
}

/** An API that hangs fails no read for a minute. */
function useIsOverdue(reading: boolean): boolean {
  const [overdue, setOverdue] = useState(false);
  useEffect(() => {
    if (!reading) return undefined;
    const timer = setTimeout(() => setOverdue(true), OVERDUE_MS);
    return () => {
      clearTimeout(timer);
      setOverdue(false);
    };
  }, [reading]);
  return overdue;
}
