import { Webhook } from 'standardwebhooks';
import { verifyWebhook } from './index';

const secretOf = (byte) => `whsec_${Buffer.alloc(32, byte).toString('base64')}`;
const secret = secretOf(1);
const other = secretOf(2);
const body = '{"data":{"name":"Übersicht.pdf"}}';

/** Signed by the specification's own library. */
function signed(ageSeconds = 0) {
  const time = new Date(Date.now() - ageSeconds * 1000);
  return {
    'webhook-id': 'd1',
    'webhook-timestamp': String(Math.floor(time.getTime() / 1000)),
    'webhook-signature': `v2,other ${new Webhook(secret).sign('d1', time, body)}`,
  };
}

it.each([
  ["Node's headers and text", {}],
  ["fetch's headers and bytes", { headers: new Headers(signed()), body: Buffer.from(body) }],
  ['either secret of a rotation', { secret: [other, secret] }],
])('accepts %s', async (_, change) => {
  expect(await verifyWebhook({ secret, headers: signed(), body, ...change })).toEqual({
    id: 'd1',
    data: { name: 'Übersicht.pdf' },
  });
});

it.each([
  ['another body', { body: `${body} ` }, 'signature_invalid'],
  ['another secret', { secret: other }, 'signature_invalid'],
  ['another id', { headers: { ...signed(), 'webhook-id': 'd2' } }, 'signature_invalid'],
  ['a stub', { headers: { ...signed(), 'webhook-signature': 'v1,%' } }, 'signature_invalid'],
  ['an old signature', { headers: signed(3600) }, 'signature_expired'],
  ['one from the future', { headers: signed(-3600) }, 'signature_expired'],
  ['no headers', { headers: {} }, 'signature_missing'],
])('refuses %s', async (_, change, code) => {
  const verifying = verifyWebhook({ secret, headers: signed(), body, ...change });
  await expect(verifying).rejects.toMatchObject({ code });
});

it.each([
  ['a parsed body', { body: {} }, 'not parsed JSON'],
  ['an unset secret', { secret: undefined }, 'whsec_'],
])('names the mistake of %s', async (_, change, message) => {
  const verifying = verifyWebhook({ secret, headers: signed(), body, ...change });
  await expect(verifying).rejects.toThrow(message);
});
