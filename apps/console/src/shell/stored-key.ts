import { Store } from '../data/store';
import { navigate } from './route';

const ITEM = 'mailroom-key';

/** Kept for the life of the tab. */
export const storedKey = new Store<string | null>(null);

export function storeKey(key: string | null): void {
  try {
    if (key === null) sessionStorage.removeItem(ITEM);
    else sessionStorage.setItem(ITEM, key);
  } catch {
    // The browser blocks storage, so the key lasts until the page is reloaded.
  }
  storedKey.set(key);
}

/** A link that ends in `#key=KEY` signs in. Browsers never send a fragment to a server. */
export function watchForSignInLinks(): void {
  try {
    storedKey.set(sessionStorage.getItem(ITEM));
  } catch {
    // As above.
  }
  const take = (): void => {
    if (!location.hash.startsWith('#key=')) return;
    const key = new URLSearchParams(location.hash.slice(1)).get('key');
    navigate('#/documents', { replace: true });
    if (key) storeKey(key);
  };
  addEventListener('hashchange', take);
  take();
}
