import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eicar } from '@mailroom/scanning';
import { until } from '@mailroom/testing';
import { onScan } from './fixtures/on-scan';
import { MAX_ATTEMPTS, Stack } from './fixtures/stack';

const stack = Stack.use();

describe('a killer file fails closed at the ceiling, and takes no neighbour with it', () => {
  /** Has `kill` strike on every scan of one file, the first time with three others in flight. */
  async function scanKiller(scanner, kill, revive) {
    const { client } = stack;
    onScan(scanner, 'neighbour', () => 'hold');
    const neighbours = await Promise.all([1, 2, 3].map((n) => client.upload(`neighbour ${n}`)));
    await until(() => scanner.held === neighbours.length);

    let scans = 0;
    let revivals = 0;
    onScan(scanner, 'killer', () => {
      scans += 1;
      kill();
      return 'hold';
    });
    const killer = await client.upload('killer');
    await until(async () => {
      if (revivals < scans) await revive((revivals += 1));
      return revivals === scans && (await client.job(killer)).status === 'needs_attention';
    });
    return { killer, neighbours, scans: () => scans };
  }

  async function expectContained({ killer, neighbours, scans }) {
    const { client, system } = stack;
    for (const neighbour of neighbours) {
      expect(await client.verdict(neighbour)).toMatchObject({ securityStatus: 'clean' });
      expect(await client.job(neighbour)).toMatchObject({ attempts: 2 });
    }
    expect(scans()).toBe(MAX_ATTEMPTS);
    expect(await client.verdict(killer)).toMatchObject({
      securityStatus: 'failed',
      reason: 'attempts_exhausted',
    });
    expect((await client.content(killer)).status).toBe(403);

    const alert = { job_id: killer.jobId, purpose: 'needs_attention' };
    await until(async () => (await system.tables.row('outbox', alert)).status === 'done');
    const poison = await system.peek('mailroom-scan-poison');
    expect(poison.filter((body) => body.includes(killer.jobId))).toHaveLength(1);
  }

  it('when it kills the worker', async () => {
    const [scanner, settings] = await stack.proxy('scanner');
    let worker = await stack.startWorker(settings);

    const scanned = await scanKiller(
      scanner,
      () => worker.signal('SIGKILL'),
      async () => {
        await worker.exited;
        await stack.expireLeases();
        worker = stack.launch('scan-worker', settings);
      },
    );

    await expectContained(scanned);
  });

  it('when it kills the engine', async () => {
    const [scanner, settings] = await stack.proxy('scanner');
    const worker = await stack.startWorker(settings);

    const scanned = await scanKiller(
      scanner,
      () => process.kill(stack.clamd.pid, 'SIGKILL'),
      () => stack.clamd.restart(),
    );

    await expectContained(scanned);
    expect(worker.running).toBe(true);
  });
});

it('a worker frozen past its lease cannot commit', async () => {
  const { client } = stack;
  const [scanner, settings] = await stack.proxy('scanner');
  const frozen = await stack.startWorker(settings);
  // clamd's verdict waits for the worker, whose own timers have yet to notice anything.
  onScan(scanner, 'frozen', () => (frozen.signal('SIGSTOP'), 'hold'));
  const upload = await client.upload(`frozen ${eicar()}`);
  await until(() => scanner.held);
  scanner.release();
  await stack.expireLeases();

  const [nextScanner, nextSettings] = await stack.proxy('scanner');
  onScan(nextScanner, 'frozen', () => 'hold');
  await stack.startWorker(nextSettings);
  await until(() => nextScanner.held);
  frozen.signal('SIGCONT');
  await until(() => /lease lost|job succeeded/.test(frozen.stdout));

  expect(await client.job(upload)).toMatchObject({ status: 'running', attempts: 2 });
  nextScanner.release();
  expect(await client.verdict(upload)).toMatchObject({ securityStatus: 'malicious' });
  expect(frozen.stdout).not.toContain('verdict recorded');
});

it('SIGTERM lets the scan in hand finish, and leaves the next to another worker', async () => {
  const { client } = stack;
  const [scanner, settings] = await stack.proxy('scanner');
  const worker = await stack.startWorker(settings);
  onScan(scanner, 'in hand', () => 'hold');
  const inHand = await client.upload('in hand');
  await until(() => scanner.held);

  worker.signal('SIGTERM');
  await until(async () => (await worker.readiness()).status === 'draining');
  const next = await client.upload('next');
  await until(() => stack.dispatcher.stdout.includes(next.jobId));
  scanner.release();

  expect(await worker.exited).toBe(0);
  expect(await client.job(inHand)).toMatchObject({ status: 'succeeded', attempts: 1 });
  expect(await client.job(next)).toMatchObject({ status: 'queued', attempts: 0 });
});

it.each([10, -10])('a wall clock that is %i minutes off changes no lease', async (minutes) => {
  const preload = join(stack.folder, 'wrong-clock.cjs');
  writeFileSync(
    preload,
    `const [Real, now] = [Date, () => Real.now() + ${minutes * 60_000}];
     globalThis.Date = class extends Real {
       constructor(...parts) { super(...(parts.length ? parts : [now()])); }
       static now = now;
     };`,
  );
  const [scanner, settings] = await stack.proxy('scanner');
  const worker = await stack.startWorker({
    ...settings,
    JOB_LEASE_SECONDS: '3',
    NODE_OPTIONS: `--require "${preload}"`,
  });
  onScan(scanner, 'slow', () => 'hold');
  const upload = await stack.client.upload('slow');
  await until(() => scanner.held);

  const leaseEnds = new Set();
  await until(async () => {
    const job = await stack.system.tables.row('job', { id: upload.jobId });
    return leaseEnds.add(Number(job.lease_until)).size > 3;
  });
  scanner.release();

  const { scannedAt } = await stack.client.verdict(upload);
  const { time } = await worker.logged('started');
  expect(Math.round((Date.parse(time) - Date.parse(scannedAt)) / 600_000) * 10).toBe(minutes);
  expect(await stack.client.job(upload)).toMatchObject({ status: 'succeeded', attempts: 1 });
});
