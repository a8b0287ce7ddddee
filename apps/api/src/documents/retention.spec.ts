import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deleteExpired } from '@mailroom/documents';
import { until } from '@mailroom/testing';
import { createKey } from '@mailroom/workspaces';
import { Client, problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';
import { MALICIOUS } from '../fixtures/workspace';

const POLICY = '/v1/retention-policy';
const DAY_MS = 86_400_000;
const installation = useInstallation();

let workspace, member, admin, tables;
beforeEach(async () => {
  ({ member, admin } = workspace = await installation.workspace());
  ({ tables } = installation.system);
});

const inDays = (days) => new Date(Date.now() + days * DAY_MS);
const pathOf = ({ id }) => `/v1/documents/${id}`;
const read = (document) => member.get(pathOf(document));
const plant = ({ id }, changes) => tables.update('document', changes, { id });
const setPolicy = (policy, client = admin) =>
  client.send('PATCH', POLICY, JSON.stringify(policy), { 'content-type': 'application/json' });
const events = (action) => tables.rows('event', { workspace_id: workspace.id, action });

async function daysLeft(document) {
  const { expiresAt } = (await read(document)).json;
  return expiresAt && Math.round((Date.parse(expiresAt) - Date.now()) / DAY_MS);
}

async function sweep() {
  const { database, log } = await installation.system.context('dispatcher');
  return deleteExpired(database, log);
}

const sql = (text, values = []) =>
  installation.system.owner.transaction(async (query) => {
    await query('SELECT mailroom.enter_all_workspaces()');
    return query(text, values);
  });

async function platform() {
  return new Client(
    admin.url,
    (await createKey(installation.system.owner, { role: 'platform' })).key,
  );
}

test("the manual's example keeps a held document past its year, until it is released", async () => {
  const held = await workspace.uploadClean();
  const other = await workspace.uploadClean();
  for (const document of [held, other]) await plant(document, { uploaded_at: inDays(-366) });
  const page = readFileSync(join(__dirname, '../../../../docs/reference/retention.md'), 'utf8');
  const env = { PATH: process.env.PATH, API: admin.url, ADMIN_KEY: admin.key, ID: held.id };

  const { stdout } = await promisify(execFile)('sh', ['-ec', /```sh\n(.*?)```/s.exec(page)[1]], {
    env,
  });

  expect(stdout).toContain('"code":"legal_hold"');
  expect(await member.ids('/v1/documents')).toEqual([held.id]);
  expect(await member.ids('/v1/documents?legalHold=true')).toEqual([held.id]);
  expect(await member.ids('/v1/documents?legalHold=false')).toEqual([]);
  await sweep();
  expect((await member.get(`${pathOf(held)}/content`)).status).toBe(200);
  expect(await events('document.deleted')).toMatchObject([
    { document_id: other.id, reason: 'expired' },
  ]);

  expect(await admin.patch(held.id, { legalHold: false })).toMatchObject({
    status: 200,
    json: { legalHold: false, revision: 3 },
  });
  expect((await read(held)).status).toBe(404);
  for (const action of ['document.held', 'document.released', 'retention_policy.updated']) {
    expect(await events(action)).toHaveLength(1);
  }
  expect(await events('document.updated')).toEqual([]);
});

describe('the policy', () => {
  it('is none at first, is for admins, and takes only whole days', async () => {
    expect((await admin.get(POLICY)).json).toEqual({ days: null, blockedDays: null });
    expect(await member.upload()).toMatchObject({ expiresAt: null, legalHold: false });
    expect(await setPolicy({ days: 1 }, member)).toMatchObject(problem(403, 'admin_required'));
    for (const days of [0, -1, 1.5, '7', 36_501]) {
      expect(await setPolicy({ days })).toMatchObject(problem(400, 'invalid_request'));
    }
    await setPolicy({ days: 9 });
    expect((await setPolicy({ blockedDays: 2 })).json).toEqual({ days: 9, blockedDays: 2 });
    expect((await (await installation.workspace()).member.upload()).expiresAt).toBeNull();
  });

  it('counts from the latest upload, and not from a rescan', async () => {
    const document = await workspace.uploadClean();
    await plant(document, { uploaded_at: inDays(-60) });
    await setPolicy({ days: 100 });
    await workspace.scan((await admin.post(`${pathOf(document)}/rescan`)).json);
    expect(await daysLeft(document)).toBe(40);
    await member.post(`${pathOf(document)}/versions?name=b.txt`, 'other bytes');
    expect(await daysLeft(document)).toBe(100);
  });

  it('has the shorter time only for a document whose every upload was refused', async () => {
    await setPolicy({ days: 100, blockedDays: 5 });
    const malicious = await member.upload();
    const failed = await member.upload();
    const unjudged = await member.upload();
    const partly = await workspace.uploadClean();
    await plant(malicious, { uploaded_at: inDays(-60) });
    await workspace.scan(malicious, MALICIOUS);
    await workspace.giveUpScan(failed, 'timeout');
    await workspace.scan(unjudged, { status: 'unscannable', reason: 'needs_antivirus' });
    await workspace.scan(
      (await member.post(`${pathOf(partly)}/versions?name=b.txt`, 'bad')).json,
      MALICIOUS,
    );

    expect(await Promise.all([malicious, failed, unjudged, partly].map(daysLeft))).toEqual([
      5, 100, 100, 100,
    ]);
    await member.post(`${pathOf(malicious)}/versions?name=b.txt`, 'a better copy');
    expect(await daysLeft(malicious)).toBe(100);
  });

  it('brings nothing back when it is lifted, however much had expired', async () => {
    const old = await workspace.uploadClean();
    const young = await workspace.uploadClean();
    await plant(old, { uploaded_at: inDays(-11) });
    await sql(
      `INSERT INTO mailroom.document (id, workspace_id, name, fields, uploaded_at)
       SELECT gen_random_uuid(), $1, 'older', '{}', $2 FROM generate_series(1, 1100)`,
      [workspace.id, inDays(-12)],
    );
    await setPolicy({ days: 10 });

    await setPolicy({ days: null });

    expect((await read(old)).status).toBe(404);
    expect(await daysLeft(young)).toBeNull();
    await sql(`DELETE FROM mailroom.document WHERE name = 'older'`);
    await sweep();
    expect(await events('document.deleted')).toMatchObject([{ document_id: old.id }]);
  });
});

describe("a document's own date", () => {
  it("takes the policy's place until it is cleared", async () => {
    const document = await member.upload();
    await setPolicy({ days: 10 });
    const edited = await admin.patch(document.id, { expiresAt: inDays(50), tags: ['kept'] });
    expect(edited.json).toEqual((await read(document)).json);
    expect(await daysLeft(document)).toBe(50);
    await admin.patch(document.id, { expiresAt: null });
    expect(await daysLeft(document)).toBe(10);
    expect(await events('document.expiry_changed')).toHaveLength(2);
  });

  it('is refused from a member, as a hold is, and when it is past or absurd', async () => {
    const { id } = await member.upload();
    for (const patch of [{ expiresAt: inDays(1) }, { expiresAt: null }, { legalHold: false }]) {
      expect(await member.patch(id, patch)).toMatchObject(problem(403, 'admin_required'));
    }
    const dates = [inDays(-1), inDays(40_000), '', 'soon', 5, [inDays(1)], '2040-02-30'];
    for (const patch of [
      ...dates.map((expiresAt) => ({ expiresAt })),
      { legalHold: 'no' },
      { legalHold: null },
    ]) {
      expect(await admin.patch(id, patch)).toMatchObject(problem(400, 'invalid_request'));
    }
  });
});

test('an expired document is gone from every route before it is deleted, and the reconciler sees it', async () => {
  const upload = () =>
    member.post('/v1/documents?name=ledger.txt', 'text', { 'idempotency-key': 'k' });
  const document = (await upload()).json;
  await workspace.scan(document);
  const path = pathOf(document);
  const makeLink = () =>
    admin.post(`${path}/links`, '{"expiresIn": 60}', { 'content-type': 'application/json' });
  const { url } = (await makeLink()).json;
  expect((await fetch(url)).status).toBe(200);

  expect((await admin.patch(document.id, { expiresAt: new Date(Date.now() - 1000) })).status).toBe(
    200,
  );

  const parts = [
    '',
    '/content',
    '/text',
    '/versions',
    '/versions/1',
    '/versions/1/content',
    '/explain',
  ];
  const answers = await Promise.all([
    ...parts.map((part) => admin.get(path + part)),
    fetch(url),
    makeLink(),
    admin.post(`${path}/rescan`),
    admin.post(`${path}/versions?name=b.txt`, 'more'),
    admin.patch(document.id, { legalHold: true }),
    admin.patch(document.id, { expiresAt: null }),
    admin.delete(path),
  ]);
  expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 404));
  expect(await member.ids('/v1/documents?q=ledger')).toEqual([]);
  expect(await sql(`SELECT * FROM mailroom.find_anomalies('expiry_stalled', 0, 10)`)).toMatchObject(
    [{ subject_id: document.id }],
  );
  const again = await upload();
  expect(again.status).toBe(202);
  expect(again.json.id).not.toBe(document.id);
});

describe('a legal hold', () => {
  it("binds the database's owner too", async () => {
    const { id } = await workspace.uploadClean();
    await admin.patch(id, { legalHold: true });
    const now = { deleted_at: new Date() };
    await expect(plant({ id }, now)).rejects.toThrow('a_held_document_is_not_deleted');
    await expect(tables.update('workspace', now, { id: workspace.id })).rejects.toThrow(
      'legal hold',
    );
    await expect(
      sql('DELETE FROM mailroom.document_version WHERE document_id = $1', [id]),
    ).rejects.toThrow('legal hold');
  });

  /** Sends the request while the statement is uncommitted, and commits once the request waits for it. */
  async function race(statement, values, request) {
    const { answer } = await installation.system.owner.transaction(async (query) => {
      await query(`SELECT mailroom.${statement}`, values);
      const answer = request();
      await until(async () => (await query('SELECT 1 FROM pg_locks WHERE NOT granted')).length > 0);
      return { answer };
    });
    return answer;
  }

  it.each(['document', 'workspace'])('wins against a later delete of its %s', async (subject) => {
    const document = await workspace.uploadClean();
    const operator = await platform();
    const hold = `update_document($1, $2, 1, 'a', NULL, 'Internal', NULL, '{}', false, NULL, true)`;
    const remove = () =>
      subject === 'document'
        ? admin.delete(pathOf(document))
        : operator.delete(`/v1/workspaces/${workspace.id}`);

    expect(await race(hold, [workspace.id, document.id], remove)).toMatchObject(
      problem(409, 'legal_hold'),
    );
    expect((await member.get(`${pathOf(document)}/content`)).status).toBe(200);
  });

  it.each(['document', 'workspace'])('loses to an earlier delete of its %s', async (subject) => {
    const { id } = await workspace.uploadClean();
    const [remove, values] =
      subject === 'document'
        ? ['delete_document($1, $2, $3)', [workspace.id, id, randomUUID()]]
        : ['delete_workspace($1, $2)', [workspace.id, randomUUID()]];

    expect((await race(remove, values, () => admin.patch(id, { legalHold: true }))).status).toBe(
      404,
    );
    expect(await tables.row('document', { id })).toMatchObject({ hold: null });
  });
});
