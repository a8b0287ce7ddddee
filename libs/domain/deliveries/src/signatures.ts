import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Webhook, WebhookVerificationError } from 'standardwebhooks';

type Refusal = 'signature_missing' | 'signature_invalid' | 'signature_expired';
export type SignatureCheck = { outcome: 'verified'; messageId: string } | { outcome: Refusal };

// The library's errors differ only in their message. All others are about the timestamp.
const REFUSALS = new Map<string, Refusal>([
  ['Missing required headers', 'signature_missing'],
  ['No matching signature found', 'signature_invalid'],
]);

export function newSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

export function signatureHeaders(
  secrets: string[],
  id: string,
  body: string,
): Record<string, string> {
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
  };
}

export function verifySignature(
  secrets: string[],
  headers: IncomingHttpHeaders,
  body: Buffer,
): SignatureCheck {
  let refusal: Refusal = 'signature_invalid';
  for (const secret of secrets) {
    try {
      new Webhook(secret).verify(body, headers as Record<string, string>, { jsonParse: false });
      return { outcome: 'verified', messageId: String(headers['webhook-id']) };
    } catch (error) {
      if (!(error instanceof WebhookVerificationError)) throw error;
      refusal = REFUSALS.get(error.message) ?? 'signature_expired';
    }
  }
  return { outcome: refusal };
}
