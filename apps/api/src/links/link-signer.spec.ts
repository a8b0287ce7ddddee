import { createHmac } from 'node:crypto';
import { Settings } from '@mailroom/runtime';
import { browserHeaders } from './browser-headers';
import { LinkSigner } from './link-signer';
import { PublicUrl } from './public-url';

const OLD = 'o'.repeat(32);
const NEW = 'n'.repeat(32);
const signer = (...keys) => new LinkSigner(new Settings({ LINK_SIGNING_KEYS: keys.join() }));
const LINK = { workspaceId: 'w', documentId: 'd', expiresAt: Date.now() + 3_600_000, maxBytes: 9 };

it('a link is refused if any one character is changed, dropped or added', () => {
  const token = signer(NEW).sign('upload', LINK);
  expect(signer(NEW).verify('upload', token)).toEqual(LINK);
  for (let at = 0; at <= token.length; at++) {
    const next = String.fromCharCode(token.charCodeAt(at) + 1);
    for (const put of ['', next, '=', '.', 'é']) {
      const altered = token.slice(0, at) + put + token.slice(at + 1);
      if (altered === token) continue;
      expect(() => signer(NEW).verify('upload', altered)).toThrow('link_invalid');
    }
  }
});

it("a link's holder cannot read its terms", () => {
  const link = { ...LINK, externalId: 'customer-4711 – é' };
  const token = signer(NEW).sign('upload', link);
  const parts = token.split('.').map((part) => Buffer.from(part, 'base64url').toString());
  expect(parts.join()).not.toContain('customer-4711');
  expect(signer(NEW).verify('upload', token)).toEqual(link);
});

it('a link whose terms were signed in the clear still works', () => {
  const terms = Buffer.from(JSON.stringify(LINK)).toString('base64url');
  const signature = createHmac('sha256', NEW).update(`upload.${terms}`).digest('base64url');
  expect(signer(NEW).verify('upload', `${terms}.${signature}`)).toEqual(LINK);
});

it('links outlast a rotation, and end when their key is retired', () => {
  const [before, after] = [signer(OLD), signer(NEW, OLD)].map((one) => one.sign('upload', LINK));
  expect(signer(NEW, OLD).verify('upload', before)).toEqual(LINK);
  expect(signer(NEW).verify('upload', after)).toEqual(LINK);
  expect(() => signer(NEW).verify('upload', before)).toThrow('link_invalid');
});

it.each([
  [undefined, 'http://api:3000'],
  ['https://Files.Example.com:443/', 'https://files.example.com'],
  ['https://example.com/mailroom/', 'https://example.com/mailroom'],
])('with PUBLIC_URL %s, links begin with %s', (PUBLIC_URL, base) => {
  const request = { headers: { host: 'api:3000', 'x-forwarded-host': 'other.example' } };
  expect(new PublicUrl(new Settings({ PUBLIC_URL })).ofLink('upload', 'T', request)).toBe(
    `${base}/v1/links/upload/T`,
  );
});

it.each([
  ['LINK_SIGNING_KEYS', 'short'],
  ['PUBLIC_URL', 'files.example.com'],
  ['PUBLIC_URL', 'https://user:password@example.com'],
  ['PUBLIC_URL', 'https://example.com/?a=b'],
  ['CORS_ALLOWED_ORIGINS', '*'],
  ['CORS_ALLOWED_ORIGINS', 'null'],
  ['CORS_ALLOWED_ORIGINS', 'https://*.example.com'],
  ['CORS_ALLOWED_ORIGINS', 'https://example.com/app'],
  ['CORS_ALLOWED_ORIGINS', 'localhost:4000'],
])('%s=%s is refused by name', (name, value) => {
  const settings = new Settings({ LINK_SIGNING_KEYS: NEW, [name]: value });
  expect(() => [
    new LinkSigner(settings),
    new PublicUrl(settings),
    browserHeaders(settings),
  ]).toThrow(name);
});
