import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

// As Standard Webhooks specifies. The tests hold both directions against its own library.
const PREFIX = 'whsec_';
const TOLERANCE_SECONDS = 300;

export type SignatureCheck =
  | { outcome: 'verified'; messageId: string }
  | { outcome: 'signature_missing' | 'signature_invalid' | 'signature_expired' };

export function newSecret(): string {
  return PREFIX + randomBytes(32).toString('base64');
}

export function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': sign(secret, id, timestamp, body),
  };
}

export function verifySignature(
  secret: string,
  headers: IncomingHttpHeaders,
  body: Buffer,
): SignatureCheck {
  const { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': list } = headers;
  if (!isText(id) || !isText(timestamp) || !isText(list)) return { outcome: 'signature_missing' };

  const expected = Buffer.from(sign(secret, id, timestamp, body));
  const matches = list
    .split(' ')
    .map((signature) => Buffer.from(signature))
    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));
  if (!matches) return { outcome: 'signature_invalid' };

  const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS;
  return isFresh ? { outcome: 'verified', messageId: id } : { outcome: 'signature_expired' };
}

function sign(secret: string, id: string, timestamp: string, body: string | Buffer): string {
  const hmac = createHmac('sha256', Buffer.from(secret.slice(PREFIX.length), 'base64'));
  return `v1,${hmac.update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
}

function isText(header: unknown): header is string {
  return typeof header === 'string' && header !== '';
}
