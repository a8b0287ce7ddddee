import {
  createHash,
  createPrivateKey,
  createPublicKey,
  hkdfSync,
  type KeyObject,
} from 'node:crypto';

/** What PKCS #8 puts before an Ed25519 seed (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** Any long random text makes a signing key, as it makes every other key. */
export function privateKeyOf(secret: string): KeyObject {
  const seed = Buffer.from(hkdfSync('sha256', secret, 'mailroom grants', 'ed25519', 32));
  return createPrivateKey({
    key: Buffer.concat([PKCS8_PREFIX, seed]),
    format: 'der',
    type: 'pkcs8',
  });
}

/** The public half of a signing key, in base64url. */
export function verifyingKeyOf(secret: string): string {
  return String(createPublicKey(privateKeyOf(secret)).export({ format: 'jwk' }).x);
}

export function publicKeyOf(verifyingKey: string): KeyObject {
  return createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: verifyingKey }, format: 'jwk' });
}

export function keyIdOf(verifyingKey: string): string {
  return createHash('sha256').update(verifyingKey).digest('hex').slice(0, 16);
}
