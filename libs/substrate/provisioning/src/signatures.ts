import {
  sasExpiry,
  settingName,
  type IdentityKind,
  type StorageAccount,
  type StorageScope,
} from '@mailroom/storage';

const DAY_MS = 24 * 60 * 60 * 1000;
const LIFETIME_MS = 365 * DAY_MS;
const RENEW_WITHIN_MS = 60 * DAY_MS;

/** A SAS URL for each scope. The same expiry signs to the same URL, which is how one is kept. */
export async function signScopes(
  account: StorageAccount,
  scopes: StorageScope[],
  previous: Record<string, string>,
): Promise<Record<string, string>> {
  const urls: Record<string, string> = {};
  for (const scope of scopes) {
    const kept = sasExpiry(previous[settingName(scope)] ?? '');
    const lasts = kept !== undefined && kept.getTime() - Date.now() > RENEW_WITHIN_MS;
    urls[settingName(scope)] = await account.sign(
      scope,
      lasts ? kept : new Date(Date.now() + LIFETIME_MS),
    );
  }
  return urls;
}

/** What an app with an identity needs: plain addresses, and which kind of identity to ask for. */
export function unsignedScopes(
  account: StorageAccount,
  scopes: StorageScope[],
  identity: IdentityKind,
): Record<string, string> {
  const urls = scopes.map((scope) => [settingName(scope), account.address(scope)] as const);
  return { STORAGE_IDENTITY: identity, ...Object.fromEntries(urls) };
}
