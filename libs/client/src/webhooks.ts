import type { WebhookBody } from './api-types';
import { MailroomError } from './errors';

export interface Webhook extends WebhookBody {
  /** The delivery's id. It is the same on every resend, so use it to drop duplicates. */
  id: string;
}

interface Received {
  /** The destination's `whsec_…`. Give the old and the new one while you rotate it. */
  secret: string | string[] | undefined;
  headers: Headers | Record<string, string | string[] | undefined>;
  /** Exactly as it arrived: JSON that was parsed and written again has another signature. */
  body: string | Uint8Array;
}

const TOLERANCE_SECONDS = 300;
const HMAC = { name: 'HMAC', hash: 'SHA-256' };

/** Checks a delivery as Standard Webhooks specifies, and returns what it says. */
export async function verifyWebhook({ secret = '', headers, body }: Received): Promise<Webhook> {
  if (typeof body !== 'string' && !ArrayBuffer.isView(body)) {
    throw new TypeError('body must be the raw text or bytes of the request, not parsed JSON.');
  }
  const keys = await Promise.all([secret].flat().map(importSecret));
  const id = header(headers, 'webhook-id');
  const timestamp = header(headers, 'webhook-timestamp');
  const signatures = header(headers, 'webhook-signature')
    .split(' ')
    .flatMap((entry) => /^v1,([A-Za-z0-9+/]{43}=)$/.exec(entry)?.[1] ?? [])
    .map(fromBase64);

  const payload = new Blob([body as string | Uint8Array<ArrayBuffer>]);
  const signed = await new Blob([`${id}.${timestamp}.`, payload]).arrayBuffer();
  const matches = await Promise.all(
    keys.flatMap((key) => signatures.map((one) => crypto.subtle.verify(HMAC, key, one, signed))),
  );
  if (!matches.includes(true)) {
    throw new MailroomError('signature_invalid', 'The signature does not match this body.');
  }
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) {
    throw new MailroomError('signature_expired', 'It was not signed within five minutes of now.');
  }
  return { ...(JSON.parse(await payload.text()) as WebhookBody), id };
}

function importSecret(secret: string): ReturnType<typeof crypto.subtle.importKey> {
  const base64 = /^\s*whsec_([A-Za-z0-9+/]{32,}=*)\s*$/.exec(secret)?.[1];
  if (base64 === undefined) throw new TypeError("secret must be a destination's whsec_… secret.");
  return crypto.subtle.importKey('raw', fromBase64(base64), HMAC, false, ['verify']);
}

function header(headers: Received['headers'], name: string): string {
  const value =
    typeof headers.get === 'function'
      ? (headers as Headers).get(name)
      : (Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] as unknown);
  if (typeof value === 'string' && value !== '') return value;
  throw new MailroomError('signature_missing', `The request has no ${name} header.`);
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
