import { Mailroom, MailroomError, type Caller } from '@mailroom/client';
import { createContext, use } from 'react';

interface Session {
  client: Mailroom;
  workspace: Caller['workspace'];
  isAdmin: boolean;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (session === undefined) throw new Error('Nobody is signed in.');
  return session;
}

/** By default it does not retry: a page says at once that a read failed, and then reads again. */
export function connect(key: string, retryForMs = 0): Mailroom {
  const url = new URL('.', location.origin + location.pathname).href;
  return new Mailroom({ url, key, retryForMs });
}

export async function readCaller(key: string, signal?: AbortSignal): Promise<Caller> {
  if (!/^[!-~]+$/.test(key)) {
    const detail = 'That is not a key: a key has only ASCII characters, and no spaces.';
    throw new MailroomError('key_invalid', detail, { status: 401 });
  }
  return connect(key).call('GET /v1/me', { signal });
}
