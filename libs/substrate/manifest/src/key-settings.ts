import { ConfigurationError } from '@mailroom/runtime';

/** The settings that a manifest may list under `keys`. Each holds a list of keys, newest first. */
export const KEY_SETTINGS = [
  'GRANT_SIGNING_KEYS',
  'GRANT_VERIFYING_KEYS',
  'LINK_SIGNING_KEYS',
  'SECRET_ENCRYPTION_KEYS',
];

const SHORTEST_KEY = 32;

export function parseKeys(setting: string, list: string): string[] {
  const keys = list.split(/[\s,]+/).filter(Boolean);
  if (keys.length > 0 && keys.every((key) => key.length >= SHORTEST_KEY)) return keys;
  throw new ConfigurationError(
    `${setting} must be keys of ${SHORTEST_KEY} random characters or more, newest first and ` +
      'separated by commas. `openssl rand -base64 32` makes one.',
  );
}
