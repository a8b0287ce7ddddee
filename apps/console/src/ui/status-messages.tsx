import { useEffect, type ReactNode } from 'react';
import { Store, useStore } from '../data/store';
import { Icon } from './icon';

const SHOWN_MS = 6000;

const latest = new Store<{ id: number; text: string; failed: boolean } | undefined>(undefined);
let count = 0;

/** Shows a message, and has screen readers say it politely. A failure stays until dismissed. */
export function announce(text: string, { failed = false } = {}): void {
  latest.set({ id: (count += 1), text, failed });
}

export function StatusMessages(): ReactNode {
  const message = useStore(latest);
  useEffect(() => {
    if (message === undefined || message.failed) return undefined;
    const timer = setTimeout(() => latest.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);

  return (
    <div className={message ? 'toast' : undefined}>
      {message && <Icon name={message.failed ? 'alert' : 'check'} />}
      <div role="status">{message && <p key={message.id}>{message.text}</p>}</div>
      {message && (
        <button type="button" aria-label="Dismiss" onClick={() => latest.set(undefined)}>
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}
