import { createHash, randomUUID } from 'node:crypto';
import { pauseJobKind } from '@mailroom/job-truth';
import { parseManifest } from '@mailroom/manifest';
import { ArtifactStore, executionRoutines } from '@mailroom/reports';
import { Storage } from '@mailroom/storage';
import { LONG_AGO, REPORT_WORKER, asWorker } from '@mailroom/testing';
import { problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';

const installation = useInstallation();
let api;

beforeAll(async () => {
  installation.system.manifests.push(parseManifest(REPORT_WORKER));
  await installation.system.provision();
  api = await installation.startApi();
});

const send = (client, method, path, body?) =>
  client.send(method, `/v1${path}`, JSON.stringify(body));

async function tenant() {
  const workspace = await installation.workspace(api);
  const { admin, member } = workspace;
  const store = await send(admin, 'POST', '/destinations', {
    name: 'Vault',
    type: 'workspace-store',
  });
  const intent = {
    resourceId: (await member.upload()).id,
    reportType: 'case-summary',
    format: 'csv',
    destinationId: store.json.id,
    purposeCode: 'case-review',
  };
  const ask = (changes = {}, client = member) =>
    send(client, 'POST', '/reports/generate', { ...intent, ...changes });
  return { id: workspace.id, admin, member, intent, ask };
}

/** Plays the worker through the real routines, under that login. */
async function publish(workspaceId, { jobId }, admin, text) {
  const { system } = installation;
  const { decision } = (await admin.get(`/v1/reports/${jobId}/evidence`)).json;
  await asWorker(system, 'report', jobId, async (lease) => {
    const decisionId = randomUUID();
    await lease.call(executionRoutines.recordReevaluation, {
      decision: [{ ...decision, id: decisionId, policyRevision: 0 }],
    });
    const { artifactId } = await lease.call(executionRoutines.claim, { decisionId });
    await lease.call(executionRoutines.readData, {});
    const sha256 = createHash('sha256').update(text).digest('hex');
    await lease.call(executionRoutines.beginPublication, {
      size: text.length,
      sha256,
      contentType: 'text/csv',
    });
    const store = new ArtifactStore(new Storage(system.settings('report-worker')), workspaceId);
    await store.createIfAbsent(artifactId, Buffer.from(text));
    await lease.call(
      executionRoutines.complete,
      await store.inspect(artifactId, sha256, lease.signal),
    );
  });
}

test('decision to capability: a denied or deferred request is kept, and makes no grant or job', async () => {
  const { id, admin, intent, ask } = await tenant();
  const other = await tenant();

  expect(await ask({ resourceId: other.intent.resourceId })).toMatchObject(
    problem(404, 'not_found'),
  );
  expect(await ask({ destinationId: other.intent.destinationId })).toMatchObject(
    problem(403, 'REPORT_DESTINATION_NOT_APPROVED'),
  );
  await send(admin, 'PATCH', '/report-policy', { hold: true });
  expect(await ask()).toMatchObject(
    problem(409, 'REPORT_GENERATION_ON_HOLD', { reason: 'report-generation-hold-cleared' }),
  );
  await admin.patch(intent.resourceId, { classification: 'Restricted' });
  expect(await ask()).toMatchObject(problem(403, 'REPORT_RESTRICTED_RESOURCE_DENIED'));

  expect((await admin.get('/v1/report-decisions')).json.items).toMatchObject([
    { outcome: 'Denied', reasonCode: 'REPORT_RESTRICTED_RESOURCE_DENIED', resourceRevision: 2 },
    { outcome: 'Deferred', reasonCode: 'REPORT_GENERATION_ON_HOLD', policyVersion: 2 },
    { outcome: 'Denied', reasonCode: 'REPORT_DESTINATION_NOT_APPROVED' },
    { outcome: 'Denied', reasonCode: 'REPORT_CROSS_TENANT_DENIED', resourceRevision: null },
  ]);
  const { tables } = installation.system;
  expect(await tables.rows('capability_grant', { workspace_id: id })).toEqual([]);
  expect(await tables.rows('job', { workspace_id: id, kind: 'report' })).toEqual([]);
});

test("a request cannot bring the host's facts along, or a bad value", async () => {
  const { ask } = await tenant();

  expect(await ask({ classification: 'Public' })).toMatchObject(problem(400, 'unknown_field'));
  expect(await ask({ resourceId: 'portfolio-204' })).toMatchObject(problem(400, 'invalid_id'));
  for (const bad of [{ format: 'docx' }, { purposeCode: 'a\0b' }, { purposeCode: undefined }]) {
    expect(await ask(bad)).toMatchObject(problem(400, 'invalid_request'));
  }
});

test('requester status: a report is served once Completed, to its requester or an admin alone', async () => {
  const { id, admin, member, intent, ask } = await tenant();
  const other = await tenant();
  const { status, json: accepted } = await ask();
  const admins = (await ask({}, admin)).json;
  const path = `/v1/reports/${accepted.jobId}`;
  expect(status).toBe(202);
  expect((await member.get(path)).json).toMatchObject({
    status: 'Queued',
    reasonCode: 'report.pending',
    artifactId: null,
  });
  expect(await member.get(`${path}/content`)).toMatchObject(problem(409, 'report_pending'));

  await publish(id, accepted, admin, 'a,b');

  expect((await member.get(`${path}/content`)).bytes.toString()).toBe('a,b');
  const downloaded = { action: 'document.downloaded', subject_id: path.split('/').at(-1) };
  expect(await installation.system.tables.rows('event', downloaded)).toMatchObject([
    { code: 'report' },
  ]);
  expect(await member.post(`${path}/revoke`)).toMatchObject(problem(409, 'report_not_revocable'));
  expect(await member.get(`${path}/evidence`)).toMatchObject(problem(403, 'admin_required'));
  expect(await other.admin.get(`${path}/content`)).toMatchObject(problem(404, 'not_found'));
  expect(await member.get(`/v1/reports/${admins.jobId}`)).toMatchObject(problem(404, 'not_found'));
  expect((await member.get('/v1/reports')).json.items).toMatchObject([
    { jobId: accepted.jobId, status: 'Completed' },
  ]);
  expect((await admin.get('/v1/reports?status=Queued')).json.items).toMatchObject([
    { jobId: admins.jobId },
  ]);

  const { jobId, decision, grant, claim, execution, correlationId } = (
    await admin.get(`${path}/evidence`)
  ).json;
  expect([decision.id, correlationId]).toEqual([accepted.decisionId, accepted.correlationId]);
  expect(new Set([jobId, decision.id, grant.id, claim.id, execution.id, correlationId]).size).toBe(
    6,
  );

  await admin.delete(`/v1/documents/${intent.resourceId}`);
  expect(await member.get(`${path}/content`)).toMatchObject(problem(404, 'not_found'));
});

test('a report closes the moment that its document expires', async () => {
  const { id, admin, member, intent, ask } = await tenant();
  const { json: accepted } = await ask();
  await publish(id, accepted, admin, 'a,b');

  await admin.patch(intent.resourceId, { expiresAt: new Date(Date.now() - 1000) });

  expect(await member.get(`/v1/reports/${accepted.jobId}/content`)).toMatchObject(
    problem(404, 'not_found'),
  );
});

test('a revocation wins once, and leaves nothing to download', async () => {
  const { member, ask } = await tenant();
  const path = `/v1/reports/${(await ask()).json.jobId}`;

  expect(await member.post(`${path}/revoke`)).toMatchObject({
    status: 200,
    json: { status: 'NotCompleted' },
  });

  expect(await member.post(`${path}/revoke`)).toMatchObject(problem(409, 'report_not_revocable'));
  expect(await member.get(`${path}/content`)).toMatchObject(problem(422, 'report_unavailable'));
});

test('the policy and its compatibility rule are versioned apart, and only by a change', async () => {
  const { admin, member } = await tenant();
  const patch = async (change) => (await send(admin, 'PATCH', '/report-policy', change)).json;
  const { version, fingerprint } = (await admin.get('/v1/report-policy')).json;
  const compatibility = { policies: [{ version, fingerprint }], destinations: [] };

  expect(await patch({ hold: false })).toMatchObject({ version: 1, fingerprint });
  expect(await patch({ hold: true })).toMatchObject({ version: 2, hold: true });
  expect(await patch({ compatibility })).toMatchObject({
    version: 2,
    compatibility: { version: 1 },
  });
  expect(await patch({ hold: false })).toMatchObject({ version: 3, compatibility: null });
  for (const bad of [{ hold: null }, { deniedClassifications: 'Public' }, { compatibility: {} }]) {
    expect((await patch(bad)).code).toBe('invalid_request');
  }
  expect(await member.get('/v1/report-policy')).toMatchObject(problem(403, 'admin_required'));
});

test('a finished report says what time it shows, and why it is gone', async () => {
  const { id, admin, intent, ask } = await tenant();
  const { json: accepted } = await ask();
  const read = async () => (await admin.get(`/v1/reports/${accepted.jobId}`)).json;
  await publish(id, accepted, admin, 'a,b');
  const { contentAsOf, createdAt, unavailable } = await read();
  expect([contentAsOf > createdAt, unavailable]).toEqual([true, null]);

  const expire = (at) =>
    installation.system.tables.update(
      'document',
      { own_expires_at: at },
      { id: intent.resourceId },
    );
  await expire(LONG_AGO);
  expect((await read()).unavailable.reason).toBe('document_expired');
  await expire(null);
  await admin.delete(`/v1/documents/${intent.resourceId}`);
  expect(await read()).toMatchObject({
    reasonCode: 'report.no-longer-available',
    unavailable: { reason: 'document_deleted' },
  });
});

test('a repeated request makes one report, and a denial is kept without using its key up', async () => {
  const { admin, intent } = await tenant();
  const ask = () =>
    admin.post('/v1/reports/generate', JSON.stringify(intent), { 'idempotency-key': 'k' });
  await send(admin, 'PATCH', '/report-policy', { hold: true });
  expect(await ask()).toMatchObject(problem(409, 'REPORT_GENERATION_ON_HOLD'));
  await send(admin, 'PATCH', '/report-policy', { hold: false });

  const { json: accepted } = await ask();
  expect(await ask()).toMatchObject({ status: 202, json: accepted });
  expect((await admin.get('/v1/report-decisions')).json.items).toMatchObject([
    { outcome: 'Allowed' },
    { outcome: 'Deferred' },
  ]);
});

test("the overview tells of a paused report that has outlived its grant, and of a span's peak", async () => {
  const { admin, ask } = await tenant();
  const { owner, tables } = installation.system;
  const { json: waiting } = await ask();
  const { json: dropped } = await ask();
  await admin.post(`/v1/jobs/${dropped.jobId}/cancel`);
  await tables.update('capability_grant', { expires_at: LONG_AGO }, { job_id: waiting.jobId });
  await owner.call(pauseJobKind, { kind: 'report', paused: true });

  const { backlog, series } = (await admin.get('/v1/overview')).json;
  await owner.call(pauseJobKind, { kind: 'report', paused: false });

  expect(backlog.find(({ kind }) => kind === 'report')).toMatchObject({
    stuck: true,
    diagnosis: { code: 'paused' },
  });
  expect(series.at(-1).backlog).toBe(2);
  expect(Math.max(...series.map(({ peakBacklog }) => peakBacklog))).toBe(3);
});
