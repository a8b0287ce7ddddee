import { takeJobs } from '@mailroom/job-truth';
import { Dispatcher } from '@mailroom/outbox';
import { LONG_AGO, WORD_COUNT_WORKER, latch, until, useSystems } from '@mailroom/testing';
import { POISON_QUEUE, QUEUE, WordCountRig } from './fixtures/word-count-rig';

const systems = useSystems();

async function publishMany(rig, count, workspaceId?) {
  const ids = [];
  while (ids.length < count) ids.push(await rig.publish(undefined, undefined, workspaceId));
  return ids;
}
const statusesOf = (rig, ids) => Promise.all(ids.map(async (id) => (await rig.ended(id)).status));

it('runs jobs with no dispatcher, and with the queue down', async () => {
  const rig = await WordCountRig.on(systems);
  const [queues, settings] = await rig.proxy('queues');
  const worker = await rig.start({ run: async () => 1 }, settings);
  queues.intercept(() => 'cut');
  await until(() => worker.log.has('cannot receive'));

  expect(await statusesOf(rig, await publishMany(rig, 3))).toEqual(Array(3).fill('succeeded'));
  expect(worker.waitingFor()).toEqual([]);
});

it('fills its open slots in one round trip', async () => {
  const rig = await WordCountRig.on(systems);
  await publishMany(rig, 5);
  const finish = latch();
  const run = jest.fn(() => finish.opened);
  const { database } = await rig.system.context(WORD_COUNT_WORKER.app);
  const call = jest.spyOn(database, 'call');

  await rig.start({ run });
  await until(() => run.mock.calls.length === 5);
  finish.open();

  const firstClaim = call.mock.calls.findIndex(([routine]) => routine === takeJobs);
  expect(await call.mock.results[firstClaim].value).toHaveLength(5);
});

it('racing replicas run each job once', async () => {
  const rig = await WordCountRig.on(systems);
  const ids = await publishMany(rig, 20);
  const run = jest.fn(async (job) => job.id);

  await Promise.all([1, 2, 3].map(() => rig.start({ run })));
  await statusesOf(rig, ids);

  expect(run.mock.calls.map(([job]) => job.id).sort()).toEqual(ids.sort());
});

it('is sent no message while it is awake, and is woken by one after it has stopped', async () => {
  const rig = await WordCountRig.on(systems);
  const dispatcher = new Dispatcher(await rig.system.context('dispatcher'));
  const finish = latch();
  const run = jest.fn(() => finish.opened);
  const worker = await rig.start({ run }, { WORKER_CONCURRENCY: '1' });
  const [, waiting] = await publishMany(rig, 2);
  await until(() => run.mock.calls.length > 0);
  expect(await dispatcher.dispatchDue()).toBe(0);

  const drained = worker.drain();
  finish.open();
  await drained;

  await until(() => dispatcher.dispatchDue());
  expect(await rig.system.peek(QUEUE)).toEqual([expect.stringContaining(waiting)]);
});

it('clears its queue even while every slot is taken', async () => {
  const rig = await WordCountRig.on(systems);
  const finish = latch();
  const run = jest.fn(() => finish.opened);
  const [, waiting] = await publishMany(rig, 2);
  await rig.start({ run }, { WORKER_CONCURRENCY: '1' });
  await until(() => run.mock.calls.length > 0);

  await rig.wake(waiting);
  await rig.system.queue(QUEUE).sendMessage('not a message');
  await rig.queueEmptied();

  expect(await rig.system.peek(POISON_QUEUE)).toEqual(['not a message']);
  expect(await rig.job(waiting)).toMatchObject({ status: 'queued', attempts: 0 });
  finish.open();
  expect(await statusesOf(rig, [waiting])).toEqual(['succeeded']);
});

it('runs the job of a dead worker alone', async () => {
  const rig = await WordCountRig.on(systems);
  const [suspect, before] = await publishMany(rig, 2);
  (await rig.claim(suspect)).lease.release();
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

  await rig.system.tables.update('job', { lease_until: LONG_AGO }, { id: suspect });
  await until(() => worker.claims('run_alone'));
  const after = await rig.publish();
  finish.open();
  await rig.ended(after);

  expect(events).toEqual(
    [before, suspect, after].flatMap((id) => [
      ['start', id],
      ['end', id],
    ]),
  );
});

describe('while one workspace has more slow jobs than there are slots', () => {
  async function crowded(settings = {}) {
    const rig = await WordCountRig.on(systems);
    const slow = await publishMany(rig, 10);
    const finish = latch();
    await rig.start({ run: async ({ id }) => slow.includes(id) && finish.opened }, settings);
    rig.system.onClose(() => finish.open());
    return { rig, slow, finish };
  }
  const running = async (rig) =>
    (await rig.system.tables.rows('job', { status: 'running' })).length;

  it.each([
    ['8', 6],
    ['2', 1],
  ])("of %s slots it holds %i, and others' jobs run", async (WORKER_CONCURRENCY, held) => {
    const { rig, slow, finish } = await crowded({ WORKER_CONCURRENCY });
    await until(async () => (await running(rig)) >= held);

    const others = await publishMany(rig, 3, await rig.system.createWorkspace());

    expect(await statusesOf(rig, others)).toEqual(Array(3).fill('succeeded'));
    expect(await running(rig)).toBe(held);
    finish.open();
    expect(await statusesOf(rig, slow)).toEqual(Array(10).fill('succeeded'));
  });

  it('its own uploads run, if the slow ones have low priority', async () => {
    const rig = await WordCountRig.on(systems);
    const slow = await publishMany(rig, 10);
    await rig.system.tables.update('job', { low_priority: true });
    const finish = latch();
    await rig.start({ run: async ({ id }) => slow.includes(id) && finish.opened });
    await until(async () => (await running(rig)) >= 6);

    expect(await statusesOf(rig, [await rig.publish()])).toEqual(['succeeded']);
    finish.open();
  });
});

it('serves workspaces in turn, and gives work of low priority one turn in sixteen', async () => {
  const rig = await WordCountRig.on(systems);
  const [low] = await publishMany(rig, 2);
  await rig.system.tables.update('job', { low_priority: true });
  const busy = await publishMany(rig, 17);
  const quiet = await publishMany(rig, 2, await rig.system.createWorkspace());
  const order = [];

  await rig.start({ run: async ({ id }) => order.push(id) }, { WORKER_CONCURRENCY: '1' });
  await until(() => order.length === 21);

  expect(order.slice(0, 4).sort()).toEqual([...busy.slice(0, 2), ...quiet].sort());
  expect(order.indexOf(low)).toBe(15);
  expect(order.at(-2)).toBe(busy.at(-1));
});
