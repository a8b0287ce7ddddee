import { eicar } from '@mailroom/scanning';
import { LONG_AGO, until } from '@mailroom/testing';
import { FullDisk } from './fixtures/full-disk';
import { onScan } from './fixtures/on-scan';
import { MAX_ATTEMPTS, Stack } from './fixtures/stack';

const stack = Stack.use();

describe('a scanner outage costs a file at most one attempt, even on two replicas,', () => {
  async function expectOneAttemptLost(settings, fail, mend) {
    const { client, system } = stack;
    const workers = await Promise.all([1, 2].map(() => stack.startWorker(settings)));
    const uploads = [];

    await fail();
    try {
      // Its retry reaches the replica that has seen nothing fail yet.
      uploads.push(await client.upload('in flight'));
      for (const worker of workers) {
        await until(async () => (await worker.readiness()).waitingFor.includes('scanner'));
        expect((await worker.operations('/readyz')).status).toBe(503);
      }
      uploads.push(await client.upload('during the outage'));
      const waiting = { status: 'waiting', waiting_for: 'scanner' };
      await until(async () => (await system.tables.rows('heartbeat', waiting)).length === 2);
    } finally {
      await mend();
    }

    for (const upload of uploads) await client.verdict(upload);
    expect(await Promise.all(uploads.map((upload) => client.job(upload)))).toMatchObject([
      { status: 'succeeded', attempts: 2 },
      { status: 'succeeded', attempts: 1 },
    ]);
    await until(async () => !(await system.tables.rows('heartbeat', { status: 'waiting' })).length);
  }

  it('when connections are refused', async () => {
    await expectOneAttemptLost(
      {},
      () => stack.clamd.stop(),
      () => stack.clamd.restart(),
    );
  });

  it('when the scanner is silent', async () => {
    const send = (signal) => () => process.kill(stack.clamd.pid, signal);
    await expectOneAttemptLost({ CLAMD_TIMEOUT_SECONDS: '2' }, send('SIGSTOP'), send('SIGCONT'));
  });

  it('when it answers only errors', async () => {
    const disk = new FullDisk(stack.clamd.port);
    stack.system.onClose(() => disk.close());
    await expectOneAttemptLost(
      { CLAMD_URL: await disk.listen() },
      () => (disk.full = true),
      () => (disk.full = false),
    );
  });
});

it('a download that is cut midway is a failed attempt, never a verdict', async () => {
  const [blobs, settings] = await stack.proxy('blobs');
  await stack.startWorker(settings);
  let cuts = 0;
  blobs.intercept((_chunk, _from, link) =>
    link.server.length > 300_000 && ++cuts === 1 ? 'cut' : 'pass',
  );

  // All that arrives before the cut is clean.
  const upload = await stack.client.upload(`${'harmless '.repeat(100_000)}${eicar()}`);

  expect(await stack.client.verdict(upload)).toMatchObject({ securityStatus: 'malicious' });
  expect(await stack.client.job(upload)).toMatchObject({
    attempts: 2,
    lastError: { category: 'storage_unavailable' },
  });
});

it('a scan that never finishes in time ends timed_out', async () => {
  const [scanner, settings] = await stack.proxy('scanner');
  onScan(scanner, 'endless', () => 'hold');
  await stack.startWorker({ ...settings, JOB_TIME_LIMIT_SECONDS: '1' });

  const upload = await stack.client.upload('endless');

  expect(await stack.client.verdict(upload)).toMatchObject({
    securityStatus: 'timed_out',
    reason: 'scan_timeout',
  });
  expect(await stack.client.job(upload)).toMatchObject({ attempts: MAX_ATTEMPTS });
});

it('an emptied queue loses no work', async () => {
  const { client, system } = stack;
  const upload = await client.upload('forgotten');
  const wakeUp = { job_id: upload.jobId };
  await until(async () => (await system.tables.rows('outbox', wakeUp))[0]?.status === 'dispatched');

  await system.queue('mailroom-scan').clearMessages();
  await system.tables.update('outbox', { due_at: LONG_AGO }, wakeUp);
  await stack.startWorker({ WORKER_DIRECT_CLAIMS: 'false' });

  expect(await client.verdict(upload)).toMatchObject({ securityStatus: 'clean' });
});

it('the database restarts under load: every app reconnects, and nothing is lost', async () => {
  const { client, api, dispatcher } = stack;
  const worker = await stack.startWorker({ JOB_LEASE_SECONDS: '5' });
  const accepted = [];
  const refusals = new Set();
  let enough = Infinity;
  const load = [1, 2, 3].map(() =>
    until(async () => {
      await client.upload('under load').then(
        (upload) => accepted.push(upload),
        (error) => refusals.add(error.message),
      );
      return accepted.length >= enough;
    }),
  );
  await worker.logged('job succeeded');

  await stack.restartDatabase();
  enough = accepted.length + 10;
  await Promise.all(load);

  const lastWords = [api, dispatcher, worker].map((app) => app.exited.then(() => app.stderr));
  for (const upload of accepted) {
    const outcome = await Promise.race([client.verdict(upload), ...lastWords]);
    expect(outcome).toEqual(expect.objectContaining({ securityStatus: 'clean' }));
  }
  expect([...refusals].filter((refusal) => !refusal.includes('503'))).toEqual([]);
  for (const app of [api, dispatcher, worker]) {
    await until(async () => (await app.readiness()).status === 'ready');
  }
});
