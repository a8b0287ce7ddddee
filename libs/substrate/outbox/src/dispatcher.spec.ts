import { claimJob, failJob } from '@mailroom/job-truth';
import { FaultProxy, LONG_AGO, WORD_COUNT_WORKER, until, useSystems } from '@mailroom/testing';
import { Dispatcher } from './dispatcher';

const systems = useSystems();

async function dispatcherOf(system, settings = {}) {
  return new Dispatcher(await system.context('dispatcher', settings));
}

/** A dispatcher that sends one row at a time, through a proxy that can hold or cut each send. */
async function dispatcherBehindProxy(system) {
  const proxy = await FaultProxy.to(system.azurite.queuePort);
  system.onClose(() => proxy.close());
  const urls = Object.entries(system.credentials.dispatcher).map(([name, url]) => [
    name,
    proxy.reroute(url),
  ]);
  const settings = { ...Object.fromEntries(urls), DISPATCH_CONCURRENCY: '1' };
  const context = await system.context('dispatcher', settings);
  return { proxy, dispatcher: new Dispatcher(context), health: context.health };
}

const queued = async (system, queue = 'mailroom-scan') =>
  (await system.peek(queue)).map((body) => JSON.parse(body));
const expireClaims = (system) =>
  system.tables.update(
    'outbox',
    { claim_until: LONG_AGO, due_at: LONG_AGO },
    { status: 'pending' },
  );

test("a message holds the contract's identifiers and nothing else", async () => {
  const system = await systems.install();
  const { workspaceId, jobId } = await system.upload();

  await (await dispatcherOf(system)).dispatchDue();

  const row = await system.tables.row('outbox', { job_id: jobId });
  expect(row.status).toBe('dispatched');
  expect(await queued(system)).toEqual([
    {
      v: 1,
      eventId: row.id,
      eventType: 'document_version.scan_requested',
      workspaceId,
      backgroundJobId: jobId,
    },
  ]);
});

test('a slow send holds no lock, and its claim cannot be stolen', async () => {
  const system = await systems.install();
  const { jobId } = await system.upload();
  const { proxy, dispatcher } = await dispatcherBehindProxy(system);
  proxy.intercept(() => 'hold');

  const sending = dispatcher.dispatchDue();
  await until(() => proxy.held > 0);

  await system.tables.update('outbox', { last_error: 'written meanwhile' }, { job_id: jobId });
  expect(await (await dispatcherOf(system)).dispatchDue()).toBe(0);
  expect(proxy.held).toBe(1);

  proxy.release();
  await sending;
  expect(await queued(system)).toHaveLength(1);
});

test('a dispatcher that loses its claim mid-batch duplicates only the send in progress', async () => {
  const system = await systems.install();
  for (let count = 0; count < 3; count += 1) await system.upload();
  const { proxy, dispatcher: stale } = await dispatcherBehindProxy(system);
  proxy.intercept(() => 'hold');
  const sending = stale.dispatchDue();
  await until(() => proxy.held > 0);

  await expireClaims(system);
  expect(await (await dispatcherOf(system)).dispatchDue()).toBe(3);
  const recorded = await system.tables.rows('outbox');
  proxy.release();
  await sending;

  const eventIds = (await queued(system)).map(({ eventId }) => eventId);
  expect([eventIds.length, new Set(eventIds).size]).toEqual([4, 3]);
  expect(await system.tables.rows('outbox')).toEqual(recorded);
});

test('a dispatcher that is cut off after a send costs a duplicate, not a job', async () => {
  const system = await systems.install();
  await system.upload();
  const proxy = await FaultProxy.to(system.server.port);
  system.onClose(() => proxy.close());
  const doomed = await dispatcherOf(system, {
    DATABASE_URL: proxy.reroute(system.credentials.dispatcher.DATABASE_URL),
  });
  proxy.intercept((chunk) => (chunk.includes('finalize_outbox') ? 'cut' : 'pass'));

  await expect(doomed.dispatchDue()).rejects.toThrow('database is unavailable');
  await expireClaims(system);
  await (await dispatcherOf(system)).dispatchDue();

  const [first, second] = await queued(system);
  expect(second).toEqual(first);
  expect((await system.tables.row('outbox', {})).status).toBe('dispatched');
});

test('one failed send in a batch delays that row alone, and records no credential', async () => {
  const system = await systems.install();
  await system.upload();
  const unlucky = await system.upload();
  await system.upload();
  const { proxy, dispatcher } = await dispatcherBehindProxy(system);
  proxy.intercept((chunk, from) =>
    from === 'client' && chunk.includes(unlucky.jobId) ? 'cut' : 'pass',
  );

  await dispatcher.dispatchDue();

  expect(await system.tables.rows('outbox', { status: 'dispatched' })).toHaveLength(2);
  const row = await system.tables.row('outbox', { job_id: unlucky.jobId });
  expect(row).toMatchObject({
    status: 'pending',
    failures: 1,
    last_error: expect.stringContaining('storage is unavailable'),
  });
  expect(row.last_error).not.toContain('sig=');
});

test('a poison queue outage cannot undo the decision, and the alert follows it', async () => {
  const system = await systems.install();
  const { jobId } = await system.upload();
  const request = {
    ...(await system.wakeUp(jobId)),
    kind: 'scan',
    jobId,
    leaseSeconds: 60,
    alone: false,
  };
  const { lease } = await claimJob(await system.as('scan-worker'), request);
  await lease.call(failJob, {
    category: 'broken',
    detail: null,
    unanswered: false,
    retryInMs: null,
  });
  lease.release();
  const { proxy, dispatcher } = await dispatcherBehindProxy(system);

  proxy.cut();
  await dispatcher.dispatchDue();
  const alert = await system.tables.row('outbox', { purpose: 'needs_attention' });
  expect(alert).toMatchObject({ status: 'pending', failures: 1 });
  expect((await system.tables.row('job', { id: jobId })).status).toBe('needs_attention');

  proxy.release();
  await until(() => dispatcher.dispatchDue());
  const {
    peekedMessageItems: [message, ...others],
  } = await system.queue('mailroom-scan-poison').peekMessages({ numberOfMessages: 32 });
  expect(JSON.parse(message.messageText)).toMatchObject({
    eventId: alert.id,
    eventType: 'background_job.needs_attention',
    backgroundJobId: jobId,
  });
  expect(message.expiresOn.getUTCFullYear()).toBe(9999);
  expect(others).toEqual([]);
});

test('a kind whose queue it has no credential for does not stop the others', async () => {
  const system = await systems.install({ workers: [WORD_COUNT_WORKER] });
  const { jobId } = await system.upload();
  await system.upload();
  await system.tables.update('job', { kind: 'word-count' }, { id: jobId });

  await (await dispatcherOf(system, { QUEUE_WORD_COUNT_URL: '' })).dispatchDue();

  expect(await queued(system)).toHaveLength(1);
  expect((await system.tables.row('outbox', { job_id: jobId })).last_error).toContain(
    'QUEUE_WORD_COUNT_URL',
  );
});

test('it notices that storage is back, though a worker has taken the job that it could not send', async () => {
  const system = await systems.install();
  const { proxy, dispatcher, health } = await dispatcherBehindProxy(system);
  const { workspaceId, jobId } = await system.upload();
  proxy.cut();
  await dispatcher.dispatchDue();
  expect(health.readiness().waitingFor).toEqual(['storage']);
  const { id: eventId, event_type: eventType } = await system.tables.row('outbox', {
    job_id: jobId,
  });
  const request = {
    kind: 'scan',
    workspaceId,
    jobId,
    eventId,
    eventType,
    leaseSeconds: 600,
    alone: false,
  };
  (await claimJob(await system.as('scan-worker'), request)).lease.release();

  proxy.release();
  const stopping = new AbortController();
  const running = dispatcher.run(stopping.signal);

  await until(() => health.readiness().waitingFor.length === 0).finally(() => stopping.abort());
  await running;
  expect(await queued(system)).toEqual([]);
});

test('it outlasts a database outage, and says what it is waiting for', async () => {
  const system = await systems.install();
  const proxy = await FaultProxy.to(system.server.port);
  system.onClose(() => proxy.close());
  const context = await system.context('dispatcher', {
    DATABASE_URL: proxy.reroute(system.credentials.dispatcher.DATABASE_URL),
  });
  const stopping = new AbortController();
  const running = new Dispatcher(context).run(stopping.signal);

  proxy.cut();
  await until(() => context.health.readiness().waitingFor.includes('database'));
  const { jobId } = await system.upload();
  proxy.release();

  expect(await until(async () => (await queued(system))[0])).toMatchObject({
    backgroundJobId: jobId,
  });
  stopping.abort();
  await running;
});
