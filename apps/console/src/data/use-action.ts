import { useState } from 'react';
import { announce } from '../ui/status-messages';
import { refresh } from './use-resource';

export interface Action {
  /** Says whether it worked. If it did, `done` is announced. Either way the page is read again. */
  run: (work: () => Promise<unknown>, done?: string) => Promise<boolean>;
  busy: boolean;
  error: unknown;
}

export function useAction(onError?: (error: unknown) => void): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();

  const run: Action['run'] = async (work, done) => {
    if (busy) return false;
    setBusy(true);
    setError(undefined);
    try {
      await work();
      if (done !== undefined) announce(done);
      return true;
    } catch (failure) {
      setError(failure);
      onError?.(failure);
      return false;
    } finally {
      setBusy(false);
      refresh();
    }
  };
  return { run, busy, error };
}
