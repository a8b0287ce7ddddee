import { randomBytes } from 'node:crypto';
import { ConfigurationError } from '@mailroom/runtime';
import { verifyingKeyOf } from './grants/grant-keys';

/** Keys that provisioning makes, or that follow from another setting's, as public keys do. */
export type KeySetting = { generate(): string } | { from: string; derive(key: string): string };

const RANDOM_KEY: KeySetting = { generate: () => randomBytes(32).toString('base64url') };

/** The settings that a manifest may list under `keys`. Each holds a list of keys, newest first. */
export const KEY_SETTINGS: Record<string, KeySetting> = {
  GRANT_SIGNING_KEYS: RANDOM_KEY,
  GRANT_VERIFYING_KEYS: { from: 'GRANT_SIGNING_KEYS', derive: verifyingKeyOf },
  LINK_SIGNING_KEYS: RANDOM_KEY,
  SECRET_ENCRYPTION_KEYS: RANDOM_KEY,
};

const SHORTEST_KEY = 32;

export function parseKeys(setting: string, list: string): string[] {
  const keys = list.split(/[\s,]+/).filter(Boolean);
  if (keys.length > 0 && keys.every((key) => key.length >= SHORTEST_KEY)) return keys;
  throw new ConfigurationError(
    `${setting} must be keys of ${SHORTEST_KEY} random characters or more, newest first and ` +
      'separated by commas. `openssl rand -base64 32` makes one.',
  );
}
