import { randomUUID } from 'node:crypto';
import { LONG_AGO, latch, until, useSystems } from '@mailroom/testing';
import { POISON_QUEUE, QUEUE, WordCountRig } from './fixtures/word-count-rig';

const systems = useSystems();
// Every job here needs its message.
const rigOn = (options?) => WordCountRig.on(systems, options, { WORKER_DIRECT_CLAIMS: 'false' });
const SHORT_LEASE = { JOB_LEASE_SECONDS: '3' };

describe('a duplicate', () => {
  it('never runs a job a second time', async () => {
    const rig = await rigOn();
    const id = await rig.enqueue();
    await Promise.all([rig.wake(id), rig.wake(id)]);
    const run = jest.fn(async () => 1);

    await Promise.all([rig.start({ run }, SHORT_LEASE), rig.start({ run }, SHORT_LEASE)]);
    await rig.queueEmptied();

    expect(run).toHaveBeenCalledTimes(1);
    expect(await rig.job(id)).toMatchObject({ status: 'succeeded', attempts: 1 });
  });

  it('backs off while the final attempt holds its lease', async () => {
    const rig = await rigOn({ maxAttempts: 1 });
    const id = await rig.enqueue();
    await rig.claim(id);
    const run = jest.fn();

    const worker = await rig.start({ run });
    await until(() => worker.claims('leased_elsewhere'));
    await worker.drain();

    expect(run).not.toHaveBeenCalled();
    expect(await rig.job(id)).toMatchObject({ status: 'running', attempts: 1 });
    expect([await rig.system.depth(QUEUE), await rig.system.peek(QUEUE)]).toEqual([1, []]);
  });
});

describe('after a crash', () => {
  async function crash(rig, id) {
    (await rig.claim(id)).lease.release();
    await rig.system.tables.update('job', { lease_until: LONG_AGO }, { id });
  }

  it('of the last attempt, the next delivery touches no handler or blob', async () => {
    const rig = await rigOn({ maxAttempts: 2 });
    const id = await rig.enqueue();
    await crash(rig, id);
    await crash(rig, id);
    const [blobs, settings] = await rig.proxy('blobs');
    const run = jest.fn((job) => job.openContent());
    let requests = '';
    blobs.intercept((chunk) => ((requests += chunk), 'pass'));

    await rig.start({ run }, settings);
    await rig.queueEmptied();

    const job = await rig.job(id);
    expect(job).toMatchObject({ status: 'needs_attention', attempts: 2 });
    expect(run).not.toHaveBeenCalled();
    expect(requests).not.toContain(job.workspace_id);
    expect(await rig.system.tables.rows('outbox', { purpose: 'needs_attention' })).toHaveLength(1);
  });

  it('the job runs alone: after those in hand, and before those that follow', async () => {
    const rig = await rigOn();
    const before = await rig.enqueue();
    const suspect = await rig.publish();
    const after = await rig.publish();
    await crash(rig, suspect);
    const events = [];
    const finish = latch();
    const worker = await rig.start({
      async run({ id }) {
        events.push(['start', id]);
        await finish.opened;
        await rig.job(id);
        events.push(['end', id]);
      },
    });

    await until(() => events.length > 0);
    await rig.wake(suspect);
    await until(() => worker.claims('run_alone'));
    await rig.wake(after);
    finish.open();
    await rig.queueEmptied();

    expect(events).toEqual(
      [before, suspect, after].flatMap((id) => [
        ['start', id],
        ['end', id],
      ]),
    );
    expect(await rig.job(suspect)).toMatchObject({ status: 'succeeded', attempts: 2 });
  });
});

describe('a message that no job answers for', () => {
  it('moves to the poison queue as it came, and spends no attempt', async () => {
    const rig = await rigOn();
    const id = await rig.publish();
    const real = await rig.system.wakeUp(id);
    const scan = await rig.system.tables.row('job', { kind: 'scan' });
    const forgeries = [
      { v: 2 },
      { backgroundJobId: randomUUID() },
      { backgroundJobId: 'not-an-id' },
      { workspaceId: await rig.system.createWorkspace() },
      { eventId: randomUUID() },
      { eventType: 'document_version.blocked' },
      await rig.system.wakeUp(scan.id),
    ].map((change) => JSON.stringify({ ...real, ...change }));
    const bodies = ['{"v": 1,', 'null', 'x'.repeat(64 * 1024), ...forgeries];
    for (const body of bodies) await rig.system.queue(QUEUE).sendMessage(body);
    const run = jest.fn();

    const worker = await rig.start({ run });
    await rig.queueEmptied();

    expect((await rig.system.peek(POISON_QUEUE)).sort()).toEqual(bodies.sort());
    expect(run).not.toHaveBeenCalled();
    expect(await rig.job(id)).toMatchObject({ status: 'queued', attempts: 0 });
    expect(JSON.stringify(worker.log.lines)).not.toContain('xxxx');
  });

  it('is kept while the poison queue is down, and holds up no job', async () => {
    const rig = await rigOn();
    await rig.system.queue(POISON_QUEUE).delete();
    await rig.system.queue(QUEUE).sendMessage('the only evidence');
    const worker = await rig.start({ run: async () => 1 }, SHORT_LEASE);
    await until(() => worker.log.has('message left on the queue'));

    expect(await rig.ended(await rig.enqueue())).toMatchObject({ status: 'succeeded' });

    await rig.system.queue(POISON_QUEUE).create();
    await rig.queueEmptied();
    expect(await rig.system.peek(POISON_QUEUE)).toContain('the only evidence');
  });
});

describe('a long job', () => {
  /** Resolves once the lease has been renewed this many times. Three renewals span one lease. */
  async function renewals(rig, id, count) {
    const ends = new Set();
    await until(async () => ends.add(Number((await rig.job(id)).lease_until)).size > count);
  }

  it('outlives several leases, and its message is deleted with the latest receipt', async () => {
    const rig = await rigOn();
    const id = await rig.enqueue();
    // One slot, so that a message which was not deleted cannot be received and deleted again.
    const settings = { ...SHORT_LEASE, WORKER_CONCURRENCY: '1' };
    let drained;
    const worker = await rig.start(
      {
        async run() {
          await renewals(rig, id, 7);
          drained = worker.drain();
        },
      },
      settings,
    );

    expect(await rig.ended(id)).toMatchObject({ status: 'succeeded', attempts: 1 });
    await drained;
    expect(await rig.system.depth(QUEUE)).toBe(0);
  });

  it.each(['cut', 'hold'])('succeeds though the queue fails its renewals (%s)', async (fault) => {
    const rig = await rigOn();
    const id = await rig.enqueue();
    const [queues, settings] = await rig.proxy('queues');
    let renewalsSent = 0;
    queues.intercept((chunk) => {
      if (!chunk.toString().startsWith('PUT ')) return 'pass';
      renewalsSent += 1;
      return fault;
    });

    await rig.start({ run: () => renewals(rig, id, 4) }, { ...settings, ...SHORT_LEASE });

    expect(await rig.ended(id)).toMatchObject({ status: 'succeeded', attempts: 1 });
    expect(renewalsSent).toBeGreaterThan(0);
    queues.release();
    await rig.queueEmptied();
  });
});
