import { randomUUID } from 'node:crypto';
import { createKey } from '@mailroom/workspaces';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { MALICIOUS } from '../fixtures/workspace';

const installation = useInstallation();
const RULES = '/v1/automations';
const TEXT = 'document_version.text_extracted';
const RULE = {
  name: 'Notes',
  trigger: 'document_version.clean',
  when: { nameMatches: '*.TXT' },
  steps: [{ type: 'add_tag', tag: 'note' }],
};
const send = (client, method, path, body?, headers?) =>
  client.send(method, path, body && JSON.stringify(body), headers);

let workspace, admin;
beforeEach(async () => {
  ({ admin } = workspace = await installation.workspace());
});

it('a rule is added, listed, edited, disabled and deleted', async () => {
  const created = await send(admin, 'POST', RULES, RULE);
  const path = created.headers.location;
  expect(created).toMatchObject({
    status: 201,
    headers: { etag: '"1"' },
    json: { ...RULE, enabled: true, includeRescans: false },
  });
  expect(await admin.ids(RULES)).toEqual([created.json.id]);

  const patch = { enabled: false, when: { nameMatches: null, hasTag: ' cafe\u0301' } };
  for (const _ of [1, 2]) await send(admin, 'PATCH', path, patch);
  const { json: edited } = await admin.get(path);
  expect(edited).toMatchObject({ revision: 2, enabled: false, steps: RULE.steps });
  expect(edited.when).toEqual({ hasTag: 'café' });
  expect(await send(admin, 'PATCH', path, { name: 'x' }, { 'if-match': '"1"' })).toMatchObject(
    problem(412, 'revision_mismatch'),
  );
  expect(await send(admin, 'PATCH', path, { when: { textContains: 'x' } })).toMatchObject(
    problem(400, 'invalid_request'),
  );

  expect((await admin.delete(path)).status).toBe(204);
  expect([(await admin.get(path)).status, await admin.ids(RULES)]).toEqual([404, []]);
});

it('a rule that could not work is refused, with the place and the cause', async () => {
  const step = (given) => ({ trigger: TEXT, steps: [RULE.steps[0], given] });
  const field = (given) => step({ type: 'set_field', field: 'n', ...given });
  for (const [change, detail] of [
    [{ name: 'a\0' }, 'name must not contain control'],
    [{ trigger: 'clean' }, 'trigger must be one of'],
    [{ enabled: null }, 'enabled must be a boolean'],
    [{ when: [] }, 'when must be an object'],
    [{ when: { tag: 'a' } }, 'when: It has no field "tag"'],
    [{ when: { nameMatches: '[z-a]' } }, 'when: nameMatches has a [range]'],
    [{ when: { contentType: 'pdf' } }, 'must be a media type'],
    [{ trigger: 'document_version.blocked', when: { textContains: 'a' } }, 'comes with no text'],
    [{ steps: [] }, 'steps must be a list of 1 to 20'],
    [step(null), 'steps[1]: a step is an object'],
    [step({ type: 'constructor' }), 'type is one of add_tag'],
    [step({ type: 'add_tag', tag: 'x'.repeat(101) }), 'steps[1]: tag must have at most 100'],
    [step({ type: 'classify', classification: 'Secret' }), 'classification must be one of'],
    [step({ type: 'deliver', destinationId: 'x' }), 'destinationId must be a UUID'],
    [step({ type: 'deliver', destinationId: randomUUID() }), "this workspace's webhooks"],
    [field({}), 'one of value, pattern and from'],
    [field({ value: 1, pattern: '(a)' }), 'one of value, pattern and from'],
    [field({ value: 2 ** 60 }), 'number too large'],
    [field({ pattern: '(a)\\1' }), 'steps[1]: pattern is not valid RE2'],
    [step({ type: 'deliver' }), 'steps[1]: destinationId must be a UUID'],
    [{ trigger: 'output.recept' }, 'No kind named "recept"'],
    [{ trigger: 'output.*' }, 'trigger must be one of'],
    [step({ type: 'run', kind: 'scan' }), 'No kind named "scan"'],
    [field({ from: '/total' }), 'comes with no output'],
    [field({ from: '/a~2' }), 'from must be a JSON Pointer'],
    [step({ type: 'rename', template: '{output/n}' }), 'comes with no output'],
    [step({ type: 'rename', template: '{title}' }), 'template has {title}, which is not'],
    [step({ type: 'rename', template: 'a}' }), 'template has a lone }'],
    [{ when: { reason: 'encrypted' } }, 'comes with no reason'],
    [{ when: { size: { gte: '1 MB' } } }, 'when: size: gte must be an integer'],
    [{ when: { fields: { a: { gt: 1 } } } }, 'when: fields["a"]: It has no field "gt"'],
    [{ when: { fields: { a: 1 } } }, 'must be an object with equals, gte, lte or exists'],
    [{ when: { fields: { a: { equals: null } } } }, 'Use "exists": false'],
    [{ when: { any: [{ hasTag: 'a' }, {}] } }, 'when: any[1]: it must be an object with'],
    [{ when: { not: { textContains: 'a' } } }, 'comes with no text'],
    [{ when: { not: { nameMatches: '[z-a]' } } }, 'nameMatches has a [range]'],
    [{ when: { not: { not: { not: { not: { not: RULE.when } } } } } }, 'nest at most 4 deep'],
    [{ when: { any: Array(51).fill(RULE.when) } }, 'at most 50 sets'],
  ]) {
    expect(await send(admin, 'POST', RULES, { ...RULE, ...change })).toMatchObject({
      status: 400,
      json: { detail: expect.stringContaining(detail) },
    });
  }
  expect(await admin.ids(RULES)).toEqual([]);
});

it('an edit keeps the conditions that it does not name, and a repeated one changes nothing', async () => {
  const when = {
    size: { lte: 9 },
    fields: { '/a/b': { exists: false }, total: { gte: 1 } },
    any: [{ hasTag: 'a' }, { not: { hasTag: 'b' } }],
  };
  const path = (await send(admin, 'POST', RULES, { ...RULE, when })).headers.location;

  for (const _ of [1, 2]) await send(admin, 'PATCH', path, { when: { hasTag: 'c' } });

  const { json } = await admin.get(path);
  expect([json.revision, json.when]).toEqual([2, { ...when, hasTag: 'c' }]);
});

it("the platform's rules have the same routes, and no workspace reaches them", async () => {
  const { key } = await createKey(installation.system.owner, { role: 'platform' });
  const platform = new Client(installation.api.url, key);
  const ALL = '/v1/platform/automations';
  const { json: own } = await send(admin, 'POST', RULES, RULE);
  const { json: rule, headers } = await send(platform, 'POST', ALL, { ...RULE, enabled: false });

  for (const [method, body] of [['GET'], ['PATCH', { name: 'x' }], ['DELETE']]) {
    expect((await send(admin, method, `${RULES}/${rule.id}`, body)).status).toBe(404);
    expect((await send(platform, method, `${ALL}/${own.id}`, body)).status).toBe(404);
  }
  expect([await admin.ids(RULES), await platform.ids(ALL)]).toEqual([[own.id], [rule.id]]);
  for (const [step, detail] of [
    [{ type: 'deliver', destinationId: randomUUID() }, 'leave out destinationId'],
    [{ type: 'deliver' }, 'Set it with PUT /v1/platform/webhook'],
  ]) {
    expect((await send(platform, 'POST', ALL, { ...RULE, steps: [step] })).json.detail).toContain(
      detail,
    );
  }

  const edited = await send(platform, 'PATCH', headers.location, { name: 'Other' });
  expect(edited.json).toMatchObject({ name: 'Other', revision: 2, steps: RULE.steps });
  expect((await platform.delete(headers.location)).status).toBe(204);
  expect([await platform.ids(ALL), await platform.ids('/v1/platform/automation-runs')]).toEqual([
    [],
    [],
  ]);
});

it('a trial shows what a saved or unsaved rule would do, and does none of it', async () => {
  const { id: documentId } = await workspace.uploadClean();
  const blocked = await admin.upload();
  await workspace.scan(blocked, MALICIOUS);
  const path = `${(await send(admin, 'POST', RULES, RULE)).headers.location}/try`;
  const automation = { ...RULE, name: undefined, when: { hasTag: 'a', contentType: 'text/*' } };

  expect((await send(admin, 'POST', path, { documentId })).json).toEqual({
    matches: true,
    unmet: [],
    deliveries: [],
    steps: [{ step: RULE.steps[0], outcome: 'applied' }],
    document: { name: expect.any(String), classification: 'Internal', tags: ['note'], fields: {} },
  });
  expect((await send(admin, 'POST', path, { documentId: blocked.id })).json.unmet).toEqual([
    'trigger',
  ]);
  expect(await send(admin, 'POST', `${RULES}/try`, { documentId, automation })).toMatchObject({
    status: 200,
    json: { matches: false, unmet: ['hasTag'], steps: [] },
  });
  expect((await admin.get(`/v1/documents/${documentId}`)).json).toMatchObject({
    revision: 1,
    tags: [],
  });
  expect(await admin.ids('/v1/automation-runs')).toEqual([]);
});

it('only an admin of the workspace reaches its rules', async () => {
  const path = (await send(admin, 'POST', RULES, RULE)).headers.location;
  const trial = { documentId: (await admin.upload()).id };
  const stranger = (await installation.workspace()).admin;
  const own = [
    ['GET', path],
    ['PATCH', path, { name: 'x' }],
    ['DELETE', path],
    ['POST', `${path}/try`, trial],
    ['POST', `${RULES}/try`, { ...trial, automation: RULE }],
    ['GET', `/v1/automation-runs/${randomUUID()}`],
  ];

  for (const request of own) {
    expect(await send(stranger, ...request)).toMatchObject(problem(404, 'not_found'));
  }
  for (const request of [
    ...own,
    ['POST', RULES, RULE],
    ['GET', RULES],
    ['GET', '/v1/automation-runs'],
  ]) {
    expect(await send(workspace.member, ...request)).toMatchObject(problem(403, 'admin_required'));
  }
});

it('the description has every schema that it refers to', async () => {
  const { json, bytes } = await admin.get('/openapi.json');
  const named = [...String(bytes).matchAll(/components\/schemas\/(\w+)/g)].map(([, name]) => name);

  expect(named).toContain('SetFieldStep');
  expect(named.filter((name) => !json.components.schemas[name])).toEqual([]);
});
