import { randomUUID } from 'node:crypto';
import { checkRoutines, deliveryRoutines } from '@mailroom/deliveries';
import { claimJob, failJob } from '@mailroom/job-truth';
import { parseManifest } from '@mailroom/manifest';
import { DELIVERY_WORKER, plantDelivery, until } from '@mailroom/testing';
import { Webhook } from 'standardwebhooks';
import { problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';

// No worker runs, so no URL here is ever called.
const installation = useInstallation();
const WEBHOOK = {
  name: 'Books',
  type: 'webhook',
  url: 'https://hooks.example/in',
  idempotent: false,
};

beforeAll(async () => {
  installation.system.manifests.push(parseManifest(DELIVERY_WORKER));
  await installation.system.provision();
});

const send = (client, method, path, body?, headers?) =>
  client.send(method, `/v1${path}`, JSON.stringify(body), headers);

async function asWorker(jobId, kind, work) {
  const { system } = installation;
  const request = { ...(await system.wakeUp(jobId)), kind, jobId, leaseSeconds: 600, alone: true };
  const { lease } = await claimJob(await system.as(DELIVERY_WORKER.app), request);
  await work(lease).finally(() => lease.release());
}

async function unknownDelivery(fields = {}) {
  const { id: workspaceId, admin, member } = await installation.workspace();
  const { json: destination } = await send(admin, 'POST', '/destinations', {
    ...WEBHOOK,
    ...fields,
  });
  const { id: documentId } = await member.upload();
  const planted = await plantDelivery(
    installation.system,
    { workspaceId, documentId },
    destination.id,
  );
  await asWorker(planted.jobId, 'delivery', async (lease) => {
    await lease.call(deliveryRoutines.begin, { revision: 1 });
    await lease.call(failJob, {
      category: 'no_answer',
      detail: null,
      unanswered: false,
      retryInMs: 0,
    });
  });
  return { ...planted, admin, member, destination, path: `/deliveries/${planted.deliveryId}` };
}

test('a destination shows its secret once, and each real edit advances its revision', async () => {
  const { admin } = await installation.workspace();
  const created = await send(admin, 'POST', '/destinations', WEBHOOK);
  const { secret, ...destination } = created.json;
  const edit = (patch, headers?) =>
    send(admin, 'PATCH', `/destinations/${destination.id}`, patch, headers);

  expect(created).toMatchObject({ status: 201, json: { ...WEBHOOK, approved: true, revision: 1 } });
  expect(secret).toMatch(/^whsec_/);
  expect((await admin.get('/v1/destinations')).json.items).toEqual([destination]);
  expect((await edit({ name: 'Books' })).json).toEqual(destination);
  expect((await edit({ approved: false })).json).toMatchObject({ approved: false, revision: 2 });
  expect(await edit({ name: 'x' }, { 'if-match': '"1"' })).toMatchObject(
    problem(412, 'revision_mismatch'),
  );
  expect((await edit({ rotateSecret: true })).json.secret).toMatch(/^whsec_/);
  expect(await edit({ url: null })).toMatchObject(problem(400, 'invalid_request'));
  const store = await send(admin, 'POST', '/destinations', {
    name: 'Store',
    type: 'workspace-store',
  });
  expect([store.status, store.json.secret]).toEqual([201, undefined]);
  expect(installation.api.output).not.toContain('whsec_');
});

test.each([
  [{ idempotent: undefined }, 'invalid_request', 'idempotent'],
  [{ idempotent: 'false' }, 'invalid_request', 'idempotent'],
  [{ url: undefined }, 'invalid_request', 'url'],
  [{ url: 'ftp://hooks.example' }, 'invalid_request', 'url'],
  [{ url: 'https://a:b@hooks.example' }, 'invalid_request', 'password'],
  [{ checkUrl: 'http://0x7f.1/' }, 'address_refused', 'checkUrl'],
  [{ type: 'workspace-store' }, 'invalid_request', 'Only a webhook'],
  [{ name: 'a\u0000' }, 'invalid_request', 'name'],
])('a destination with %j is refused as %s', async (fields, code, cause) => {
  const { admin } = await installation.workspace();

  expect(await send(admin, 'POST', '/destinations', { ...WEBHOOK, ...fields })).toMatchObject(
    problem(400, code, { detail: expect.stringContaining(cause) }),
  );
});

test("every route needs an admin, and another workspace's ids are unknown", async () => {
  const { member, path, destinationId } = await unknownDelivery();
  const stranger = (await installation.workspace()).admin;
  const routes = [
    ['GET', path],
    ['POST', `${path}/check`],
    ['PUT', `${path}/background-check`, { enabled: true }],
    ['POST', `${path}/resolve`, { outcome: 'resend' }],
    ['GET', `/destinations/${destinationId}`],
    ['PATCH', `/destinations/${destinationId}`, {}],
    ['DELETE', `/destinations/${destinationId}`],
  ];

  for (const route of routes)
    expect(await send(stranger, ...route)).toMatchObject(problem(404, 'not_found'));
  for (const route of [
    ...routes,
    ['GET', '/deliveries'],
    ['GET', '/destinations'],
    ['POST', '/destinations', WEBHOOK],
  ]) {
    expect(await send(member, ...route)).toMatchObject(problem(403, 'admin_required'));
  }
});

test('only a fresh, signed receipt settles a delivery, and only once', async () => {
  const { admin, destination, deliveryId, path } = await unknownDelivery();
  const body = JSON.stringify({ deliveryId, outcome: 'delivered' }, null, 1);
  const signed = (at = new Date()) => ({
    authorization: '',
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(Math.floor(at / 1000)),
    'webhook-signature': `v1,old ${new Webhook(destination.secret).sign('msg_1', at, body)}`,
  });
  const post = (headers, text = body, id = destination.id) =>
    admin.post(`/v1/inbound/${id}`, text, headers);

  expect(await post({})).toMatchObject(problem(401, 'signature_missing'));
  expect(await post(signed(), `${body} `)).toMatchObject(problem(401, 'signature_invalid'));
  for (const offset of [-600_000, 600_000]) {
    expect(await post(signed(new Date(Date.now() + offset)))).toMatchObject(
      problem(401, 'signature_expired'),
    );
  }
  expect(await post(signed(), body, randomUUID())).toMatchObject(problem(404, 'not_found'));
  expect(await admin.ids('/v1/deliveries?status=unknown')).toEqual([deliveryId]);

  expect(await post(signed())).toMatchObject({ status: 200, json: { duplicate: false } });
  expect(await post(signed())).toMatchObject({ status: 200, json: { duplicate: true } });
  expect(await send(admin, 'POST', `${path}/resolve`, { outcome: 'resend' })).toMatchObject(
    problem(409, 'delivery_not_resolvable', { reason: 'delivered' }),
  );
});

function sendReceipt({ admin, destinationId, deliveryId }, secret) {
  const id = randomUUID();
  const now = new Date();
  const body = JSON.stringify({ deliveryId, outcome: 'failed' });
  return admin.post(`/v1/inbound/${destinationId}`, body, {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  });
}

test('a replaced secret signs receipts for a day, unless it is ended at once', async () => {
  const delivery = await unknownDelivery();
  const edit = (patch) =>
    send(delivery.admin, 'PATCH', `/destinations/${delivery.destinationId}`, patch);
  const statuses = (...holders) =>
    Promise.all(holders.map(async ({ secret }) => (await sendReceipt(delivery, secret)).status));

  const { json: second } = await edit({ rotateSecret: true });
  expect(Date.parse(second.oldSecretExpiresAt) - Date.parse(second.updatedAt)).toBe(86_400_000);
  expect(await statuses(delivery.destination, second)).toEqual([200, 200]);

  expect((await edit({ keepOldSecretSeconds: 0 })).json.oldSecretExpiresAt).toBeNull();
  expect(await statuses(delivery.destination, second)).toEqual([401, 200]);

  const { json: third } = await edit({ rotateSecret: true, keepOldSecretSeconds: 0 });
  expect(await statuses(second, third)).toEqual([401, 200]);
  expect(await edit({ keepOldSecretSeconds: 604_801 })).toMatchObject(
    problem(400, 'invalid_request'),
  );
});

test('a destination that is unapproved or deleted gives up what waits, and keeps what is in doubt', async () => {
  const held = await unknownDelivery();
  const { admin, destinationId, destination } = held;
  const path = `/destinations/${destinationId}`;
  const read = async ({ deliveryId }) =>
    (await send(admin, 'GET', `/deliveries/${deliveryId}`)).json;
  const plant = () => plantDelivery(installation.system, held, destinationId);

  const first = await plant();
  await send(admin, 'PATCH', path, { approved: false });
  expect(await read(first)).toMatchObject({ status: 'failed', reason: 'destination_not_approved' });

  await send(admin, 'PATCH', path, { approved: true });
  const second = await plant();
  const { json: rule } = await send(admin, 'POST', '/automations', {
    name: 'To the books',
    trigger: 'document_version.blocked',
    steps: [{ type: 'deliver', destinationId }],
  });
  expect(await send(admin, 'DELETE', path)).toMatchObject(
    problem(409, 'destination_in_use', { detail: expect.stringContaining('To the books') }),
  );
  await send(admin, 'DELETE', `/automations/${rule.id}`);
  expect((await send(admin, 'DELETE', path)).status).toBe(204);

  expect(await read(second)).toMatchObject({ status: 'failed', reason: 'destination_deleted' });
  expect(await read(held)).toMatchObject({
    status: 'unknown',
    check: { refusal: 'destination_deleted' },
  });
  expect(await admin.ids('/v1/destinations')).toEqual([]);
  expect(await admin.ids('/v1/report-destinations')).toEqual([]);
  expect((await sendReceipt(held, destination.secret)).status).toBe(404);
  const resolve = (outcome) => send(admin, 'POST', `${held.path}/resolve`, { outcome });
  expect(await resolve('resend')).toMatchObject(
    problem(409, 'delivery_not_resolvable', { reason: 'destination_deleted' }),
  );
  expect((await resolve('delivered')).json.status).toBe('delivered');
  const stored = await installation.system.tables.row('destination', { id: destinationId });
  expect(stored).toMatchObject({ url: '', sealed_secret: '' });
});

test('a manual check waits for its job, and a second one must wait out the cooldown', async () => {
  const { admin, path, destinationId, documentId, jobId } = await unknownDelivery();
  const check = () => send(admin, 'POST', `${path}/check`);
  expect(await check()).toMatchObject(
    problem(409, 'delivery_not_checkable', { reason: 'no_check_url' }),
  );
  await send(admin, 'PATCH', `/destinations/${destinationId}`, {
    checkUrl: 'https://hooks.example/seen',
  });

  const checking = check();
  const checkJob = async () => (await send(admin, 'GET', path)).json.check.jobId;
  await until(checkJob);
  await asWorker(await checkJob(), 'delivery-check', (lease) =>
    lease.call(checkRoutines.record, { observation: 'absent' }),
  );

  expect(await checking).toMatchObject({
    status: 200,
    json: { status: 'unknown', check: { observation: 'absent' } },
  });
  const early = await check();
  expect(early).toMatchObject(problem(429, 'check_cooling_down'));
  expect(Number(early.headers['retry-after'])).toBeGreaterThan(0);
  const enrolled = await send(admin, 'PUT', `${path}/background-check`, { enabled: true });
  expect(enrolled.json.check.background).toMatchObject({ enabled: true, checksLeft: 3 });
  const { jobs } = (await admin.get(`/v1/documents/${documentId}/explain`)).json;
  expect(jobs.find(({ id }) => id === jobId).diagnosis).toMatchObject(enrolled.json.account);
  expect((await send(admin, 'POST', `${path}/resolve`, { outcome: 'resend' })).json).toMatchObject({
    status: 'pending',
    check: { background: { enabled: false } },
  });
});

test('a delivery has one account, in itself, its run, its journey and the overview', async () => {
  const { admin, path, workspaceId, documentId, deliveryId, jobId } = await unknownDelivery();
  const { owner, tables } = installation.system;
  const rule = {
    name: 'Send',
    trigger: 'document_version.clean',
    steps: [{ type: 'add_tag', tag: 'a' }],
  };
  const { id: ruleId } = (await send(admin, 'POST', '/automations', rule)).json;
  const { currentVersion } = (await admin.get(`/v1/documents/${documentId}`)).json;
  const steps = JSON.stringify([{ step: rule.steps[0], outcome: 'applied', deliveryId }]);
  await owner.transaction(async (query) => {
    await owner.dialect.enterWorkspace(query, workspaceId);
    await query(
      `INSERT INTO mailroom.automation_run (id, workspace_id, automation_workspace_id, automation_id,
        automation_revision, document_id, version_id, fact, status, steps, job_id, correlation_id)
      VALUES ($1, $2, $2, $3, 1, $4, $5, $6, 'succeeded', $7, $1, $1)`,
      [randomUUID(), workspaceId, ruleId, documentId, currentVersion.id, rule.trigger, steps],
    );
  });
  const read = async (route) => (await send(admin, 'GET', route)).json;
  const told = async () => {
    const { account, jobId: newest } = await read(path);
    const { diagnosis } = (await read(`/documents/${documentId}/explain`)).jobs.find(
      ({ id }) => id === newest,
    );
    expect(diagnosis).toMatchObject(account);
    expect((await read('/automation-runs')).items[0].steps[0].delivery.account).toEqual(account);
    return diagnosis;
  };

  const doubt = await told();
  expect(doubt.summary).toMatch(/may or may not have arrived: it was sent, and no answer/);
  expect((await read('/overview')).needsAttention.items).toMatchObject([{ diagnosis: doubt }]);

  await send(admin, 'POST', `${path}/resolve`, { outcome: 'delivered' });
  expect(await told()).toMatchObject({
    summary: 'An admin marked the delivery as delivered.',
    actions: [],
  });

  const refused = { status: 'failed', settled_by: 'worker', response_status: 400 };
  await tables.update('delivery', refused, { id: deliveryId });
  await tables.update('job', { last_error_category: 'destination_rejected' }, { id: jobId });
  expect((await told()).summary).toBe(
    'The delivery failed: its destination refused it (HTTP 400).',
  );

  const resend = () =>
    send(admin, 'POST', `${path}/resolve`, { outcome: 'resend' }, { 'idempotency-key': 'k' });
  const { json: resent } = await resend();
  expect(await resend()).toMatchObject({ status: 200, json: { jobId: resent.jobId } });
  expect(resent.account.summary).toContain(resent.nextAttemptAt);
});
