import { randomBytes } from 'node:crypto';
import { verifyingKeyOf } from '@mailroom/grants';

/** Keys that provisioning makes, or that follow from another setting's, as public keys do. */
type KeySource = { generate(): string } | { from: string; derive(key: string): string };

const RANDOM_KEY: KeySource = { generate: () => randomBytes(32).toString('base64url') };

export const KEY_SOURCES: Record<string, KeySource> = {
  GRANT_SIGNING_KEYS: RANDOM_KEY,
  GRANT_VERIFYING_KEYS: { from: 'GRANT_SIGNING_KEYS', derive: verifyingKeyOf },
  LINK_SIGNING_KEYS: RANDOM_KEY,
  SECRET_ENCRYPTION_KEYS: RANDOM_KEY,
};
