import { useEffect, type ReactNode } from 'react';
import { Store, useStore } from '../data/store';
import { Icon } from './icon';
import { visible } from './name';

const SHOWN_MS = 6000;

interface Message {
  id: number;
  text: string;
  failed: boolean;
}

const latest = new Store<Message | undefined>(undefined);
let count = 0;
/** Failures that a later message has covered. Each comes back when that one goes. */
let covered: Message[] = [];

/** Shows a message, and has screen readers say it politely. A failure stays until dismissed. */
export function announce(text: string, { failed = false } = {}): void {
  const shown = latest.get();
  if (shown?.failed) covered.push(shown);
  covered = covered.filter((message) => message.text !== text);
  count += 1;
  latest.set({ id: count, text, failed });
}

const dismiss = (): void => latest.set(covered.pop());

export function StatusMessages(): ReactNode {
  const message = useStore(latest);
  useEffect(() => {
    if (message === undefined || message.failed) return undefined;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);

  return (
    <div className={message ? 'toast' : undefined}>
      {message && <Icon name={message.failed ? 'alert' : 'check'} />}
      <div role="status">{message && <p key={message.id}>{visible(message.text)}</p>}</div>
      {message && (
        <button type="button" aria-label="Dismiss" onClick={dismiss}>
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}
