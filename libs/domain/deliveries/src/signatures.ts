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

export function signatureHeaders(
  secrets: string[],
  id: string,
  body: string,
): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': secrets.map((secret) => sign(secret, id, timestamp, body)).join(' '),
  };
}

export function verifySignature(
  secrets: string[],
  headers: IncomingHttpHeaders,
  body: Buffer,
): SignatureCheck {
  const { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': list } = headers;
  if (!isText(id) || !isText(timestamp) || !isText(list)) return { outcome: 'signature_missing' };

  const valid = secrets.map((secret) => Buffer.from(sign(secret, id, timestamp, body)));
  const matches = list
    .split(' ')
    .map((signature) => Buffer.from(signature))
    .some((given) =>
      valid.some((one) => given.length === one.length && timingSafeEqual(given, one)),
    );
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
