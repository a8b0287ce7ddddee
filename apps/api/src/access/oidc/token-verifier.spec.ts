import { ConfigurationError, DependencyUnavailable, Settings } from '@mailroom/runtime';
import { UnsecuredJWT, decodeJwt, generateKeyPair } from 'jose';
import { AUDIENCE, LocalIssuer } from '../../fixtures/local-issuer';
import { TokenVerifier } from './token-verifier';

const WORKSPACE = '7b0e4c52-93a1-4f0d-8c55-2d6f1e9a3b47';
const TENANT = 'c1d2e3f4-0000-4000-8000-123456789abc';

let issuer;
beforeEach(async () => (issuer = await LocalIssuer.start()));
afterEach(() => {
  issuer.stop();
  jest.restoreAllMocks();
});

const verifierOf = (settings = {}) =>
  new TokenVerifier(new Settings({ ...issuer.settings, ...settings }));
const sign = (claims = {}, key = {}) => issuer.sign({ workspace_id: WORKSPACE, ...claims }, key);
const verify = async (claims, settings) => verifierOf(settings).verify(await sign(claims));
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const skipSeconds = (seconds) => {
  const later = Date.now() + seconds * 1000;
  jest.spyOn(Date, 'now').mockReturnValue(later);
};

describe('a token is accepted', () => {
  test.each(['RS256', 'PS256', 'ES384', 'EdDSA'])('when signed with %s', async (algorithm) => {
    await issuer.rotate(algorithm);
    expect(await verify()).toMatchObject({ workspaceId: WORKSPACE, role: 'member' });
  });

  test.each([
    [
      "Entra's tenant and app roles",
      { tid: TENANT, roles: ['Mailroom.Use', 'Mailroom.Admin'] },
      {
        OIDC_WORKSPACE_CLAIM: 'tid',
        OIDC_WORKSPACE_MAP: `other=${TENANT}, ${TENANT} = ${WORKSPACE}`,
        OIDC_ADMIN_ROLES: 'Owner, Mailroom.Admin',
        OIDC_MEMBER_ROLES: 'Mailroom.Use',
      },
    ],
    [
      "Auth0's namespaced claims and list of audiences",
      {
        aud: [AUDIENCE, 'https://example.com/userinfo'],
        'https://example.com/app': { workspace: WORKSPACE },
        'https://example.com/roles': 'admin',
      },
      {
        OIDC_WORKSPACE_CLAIM: 'https://example.com/app.workspace',
        OIDC_ROLE_CLAIM: 'https://example.com/roles',
      },
    ],
    [
      "Keycloak's organization and client roles",
      {
        organization: ['acme'],
        resource_access: { mailroom: { roles: [] }, 'mailroom.api': { roles: ['admin'] } },
      },
      {
        OIDC_WORKSPACE_CLAIM: 'organization',
        OIDC_WORKSPACE_MAP: `acme=${WORKSPACE}`,
        OIDC_ROLE_CLAIM: 'resource_access.mailroom.api.roles',
      },
    ],
    ...[{ acme: {} }, { acme: { id: TENANT } }, ['acme', { acme: { id: TENANT } }]].map(
      (organization) => [
        `Keycloak's organization as ${JSON.stringify(organization)}`,
        { organization, roles: 'admin' },
        { OIDC_WORKSPACE_CLAIM: 'organization', OIDC_WORKSPACE_MAP: `acme=${WORKSPACE}` },
      ],
    ),
    [
      "the id of Keycloak's organization, whatever its alias",
      { organization: { [TENANT]: { id: WORKSPACE } }, roles: 'admin' },
      { OIDC_WORKSPACE_CLAIM: 'organization.*.id' },
    ],
    [
      'scopes for roles',
      { workspace_id: WORKSPACE, scope: 'openid admin' },
      { OIDC_ROLE_CLAIM: 'scope' },
    ],
  ])('with %s', async (_, claims, settings) => {
    const caller = await verify({ workspace_id: undefined, ...claims }, settings);
    expect(caller).toMatchObject({ workspaceId: WORKSPACE, role: 'admin' });
  });

  test('from an issuer whose name ends in a slash, or whose clock is a little ahead', async () => {
    issuer.url += '/';
    expect(await verify({ nbf: inSeconds(20) })).toMatchObject({ role: 'member' });
  });

  test('with no discovery, given the URL of the keys', async () => {
    await verify({}, { OIDC_JWKS_URL: `${issuer.origin}/keys` });
    expect(issuer.requests).toEqual(['/keys']);
  });

  test("as a principal that lasts across tokens, and is no other subject's or issuer's", async () => {
    const { principal } = await verify();
    expect((await verify({ roles: 'admin', jti: 'another' })).principal).toBe(principal);
    expect((await verify({ sub: 'SUBJECT-1' })).principal).not.toBe(principal);
    issuer.url += '-2';
    expect((await verify()).principal).not.toBe(principal);
  });
});

describe('a token is refused', () => {
  test.each([
    ['token_expired', { exp: inSeconds(-60) }],
    ['token_invalid', { nbf: inSeconds(3000) }],
    ['token_invalid', { exp: 'never' }],
    ['token_wrong_audience', { aud: 'another-api' }],
    ['token_wrong_issuer', { iss: 'https://example.com' }],
    ['token_claim_missing', { exp: undefined }],
    ['token_claim_missing', { aud: undefined }],
    ['token_claim_missing', { sub: '' }],
    ['token_claim_missing', { workspace_id: undefined }],
    ['token_claim_missing', { workspace_id: [WORKSPACE, TENANT] }],
    ['token_claim_missing', { workspace_id: { id: WORKSPACE } }],
    ['token_claim_missing', { workspace_id: { [WORKSPACE]: {}, [TENANT]: {} } }],
    ['token_claim_missing', { workspace_id: {} }],
    ['role_required', { roles: undefined }],
    ['role_required', { roles: 'not admin' }],
    ['role_required', { roles: ['Admin', 'platform', { admin: true }] }],
  ])('as %s, with %p', async (code, claims) => {
    await expect(verify(claims)).rejects.toMatchObject({ code });
  });

  test('if the map leaves its workspace out, even when it names a real id', async () => {
    await expect(verify({}, { OIDC_WORKSPACE_MAP: `acme=${WORKSPACE}` })).rejects.toMatchObject({
      code: 'workspace_unknown',
    });
  });

  test.each([
    ['asymmetric', async () => new UnsecuredJWT(decodeJwt(await sign())).encode()],
    ['asymmetric', () => sign({}, { alg: 'HS256', privateKey: new Uint8Array(32) })],
    ["issuer's keys", async () => sign({}, await generateKeyPair('ES256'))],
    ['well-formed', () => 'not.a.token'],
  ])('unless the issuer signed it (%#: %s)', async (cause, forge) => {
    await expect(verifierOf().verify(await forge())).rejects.toMatchObject({
      code: 'token_invalid',
      detail: expect.stringContaining(cause),
    });
  });
});

describe("the issuer's keys", () => {
  test('follow a rotation: a new key works within seconds, and a withdrawn one lapses', async () => {
    const verifier = verifierOf();
    const old = await sign();
    await verifier.verify(old);
    await issuer.rotate();
    skipSeconds(11);
    await verifier.verify(await sign());
    await verifier.verify(old);

    issuer.published.shift();
    skipSeconds(601);
    await expect(verifier.verify(old)).rejects.toMatchObject({ code: 'token_invalid' });
  });

  test('are fetched once for many tokens, even ones with unknown key ids', async () => {
    skipSeconds(0);
    const verifier = verifierOf();
    await Promise.all([1, 2, 3].map(async () => verifier.verify(await sign())));
    await expect(verifier.verify(await sign({}, { kid: 'unknown' }))).rejects.toThrow('invalid');

    expect(issuer.requests).toHaveLength(2);
  });

  test('serve through an outage for ten minutes, and no longer', async () => {
    const verifier = verifierOf();
    const token = await sign();
    await verifier.verify(token);
    issuer.stop();
    skipSeconds(500);
    const unknown = await sign({}, { kid: 'unknown' });
    await expect(verifier.verify(unknown)).rejects.toThrow(DependencyUnavailable);
    await verifier.verify(token);

    skipSeconds(101);
    await expect(verifier.verify(token)).rejects.toThrow(DependencyUnavailable);
  });

  test.each([
    ['answered 500', { fault: (response) => response.writeHead(500).end() }],
    ['answered 302', { fault: (response) => response.writeHead(302, { location: '/' }).end() }],
    ['JSON', { fault: (response) => response.end('<html>') }],
    ['time', { fault: () => undefined }],
    ['Check OIDC_ISSUER', { discovery: { issuer: 'another' } }],
    ['no https jwks_uri', { discovery: { jwks_uri: 'data:,{"keys":[]}' } }],
  ])('are unavailable, with the cause (%s), until the issuer recovers', async (cause, flaw) => {
    const verifier = verifierOf();
    Object.assign(issuer, flaw);
    await expect(verifier.verify(await sign())).rejects.toMatchObject({
      dependency: 'issuer',
      message: expect.stringContaining(cause),
    });

    Object.assign(issuer, { fault: undefined, discovery: {} });
    expect(await verifier.verify(await sign())).toMatchObject({ role: 'member' });
  });
});

test.each([
  ['OIDC_ISSUER', ''],
  ['OIDC_ISSUER', 'example.com'],
  ['OIDC_ISSUER', 'http://example.com'],
  ['OIDC_ISSUER', 'http://127.0.0.1.example.com'],
  ['OIDC_ISSUER', 'https://example.com/.well-known/openid-configuration'],
  ['OIDC_JWKS_URL', 'http://example.com/keys'],
  ['OIDC_JWKS_URL', 'https://user:secret@example.com/keys'],
  ['OIDC_AUDIENCE', ''],
  ['OIDC_ADMIN_ROLES', 'admin,'],
  ['OIDC_MEMBER_ROLES', 'admin'],
  ['OIDC_WORKSPACE_MAP', 'acme=42'],
  ['OIDC_WORKSPACE_MAP', `acme=${WORKSPACE},acme=${TENANT}`],
])('%s=%s is refused at once, by name', (name, value) => {
  expect(() => verifierOf({ [name]: value })).toThrow(ConfigurationError);
  expect(() => verifierOf({ [name]: value })).toThrow(name);
});
