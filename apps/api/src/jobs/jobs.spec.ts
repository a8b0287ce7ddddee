import { problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';

const installation = useInstallation();

let workspace, member, admin, document, job, explain;
beforeEach(async () => {
  ({ member, admin } = workspace = await installation.workspace());
  document = await member.upload();
  job = `/v1/jobs/${document.currentVersion.jobId}`;
  explain = `/v1/documents/${document.id}/explain`;
});

it('only an admin of the workspace may explain, retry or cancel', async () => {
  const ask = (client) => [
    client.get(explain),
    client.post(`${job}/retry`),
    client.post(`${job}/cancel`),
  ];
  const stranger = (await installation.workspace()).admin;

  for (const answer of await Promise.all([...ask(member), member.get('/v1/overview')])) {
    expect(answer).toMatchObject(problem(403, 'admin_required'));
  }
  for (const answer of await Promise.all(ask(stranger))) {
    expect(answer).toMatchObject(problem(404, 'not_found'));
  }
  expect((await stranger.get('/v1/overview')).json.backlog).toEqual([]);
  expect((await member.get(job)).json.status).toBe('queued');
  expect((await member.get('/v1/engine')).json).toEqual({ name: null, development: false });
});

it('a failure is told in plain words, with no raw error and no operator command', async () => {
  await workspace.giveUpScan(document, 'blob_missing');
  await installation.system.tables.update('job', { last_error_detail: 'at db.internal' });
  await installation.system.tables.update('outbox', { last_error: 'at queue.internal' });
  await installation.system.tables.row('outbox', { last_error: 'at queue.internal' });

  const explained = await admin.get(explain);
  const overview = await admin.get('/v1/overview?range=1h');

  const { diagnosis } = explained.json;
  expect(diagnosis.summary).toBe('The scan job failed for good: the stored file is gone.');
  expect(overview.json.needsAttention).toMatchObject({ total: 1, items: [{ diagnosis }] });
  expect(overview.json.series).toHaveLength(60);
  expect(`${explained.bytes}${overview.bytes}`).not.toMatch(/internal|mailroom /);
});

it('the timeline comes in pages, and names the key behind each step', async () => {
  await admin.post(`${job}/cancel`);
  const [uploader, canceller] = await Promise.all(
    ['member', 'admin'].map((role) =>
      installation.system.tables.row('api_key', { workspace_id: workspace.id, role }),
    ),
  );

  const whole = (await admin.get(explain)).json;
  const first = (await admin.get(`${explain}?limit=2`)).json;
  const rest = (await admin.get(`${explain}?limit=2&cursor=${first.nextCursor}`)).json;

  expect(whole.timeline).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ type: 'queued', actor: `key:${uploader.id}` }),
      expect.objectContaining({ type: 'cancelled', actor: `key:${canceller.id}` }),
    ]),
  );
  expect([...first.timeline, ...rest.timeline]).toEqual(whole.timeline);
  expect([whole.nextCursor, rest.nextCursor]).toEqual([null, null]);
  expect(await admin.get(`${explain}?cursor=x`)).toMatchObject(problem(400, 'invalid_cursor'));
  expect(await admin.get(`${explain}?limit=0`)).toMatchObject(problem(400, 'invalid_request'));
});

it('cancel and retry are safe to repeat', async () => {
  for (const _ of [1, 2]) {
    expect(await admin.post(`${job}/cancel`)).toMatchObject({
      status: 200,
      json: { status: 'cancelled' },
    });
  }
  const first = await admin.post(`${job}/retry`);
  const again = await admin.post(`${job}/retry`);

  expect(first).toMatchObject({ status: 202, json: { retryOf: document.currentVersion.jobId } });
  expect(again).toMatchObject({ status: 202, headers: { location: `/v1/jobs/${first.json.id}` } });
});

it('what cannot be done is refused with its reason', async () => {
  await workspace.scan(document);

  expect(await admin.post(`${job}/retry`)).toMatchObject(
    problem(409, 'job_not_retryable', { reason: 'not_failed' }),
  );
  expect(await admin.post(`${job}/cancel`)).toMatchObject(
    problem(409, 'job_not_cancellable', { reason: 'already_ended' }),
  );
  expect(await admin.get('/v1/overview?range=1y')).toMatchObject(problem(400, 'invalid_request'));
  await admin.delete(`/v1/documents/${document.id}`);
  expect(await admin.get(explain)).toMatchObject(problem(404, 'not_found'));
});
