import { DependencyUnavailable } from '@mailroom/runtime';
import { latch, until, useSystems } from '@mailroom/testing';
import { QUEUE, WordCountRig } from './fixtures/word-count-rig';

const systems = useSystems();
const never = () => new Promise(() => undefined);

it('claims nothing after an outage until a probe passes', async () => {
  const rig = await WordCountRig.on(systems);
  let down = false;
  let failedProbes = 0;
  const use = async () => {
    if (down) throw new DependencyUnavailable('dictionary', 'refused');
  };
  const probe = () => ((failedProbes += Number(down)), use());
  await rig.startDispatcher();
  const worker = await rig.start({ run: use, probe });

  down = true;
  const inFlight = await rig.publish();
  await until(() => worker.waitingFor().includes('dictionary'));
  const later = await rig.enqueue();
  failedProbes = 0;
  await until(() => failedProbes >= 2);
  down = false;

  expect(await rig.ended(inFlight)).toMatchObject({ status: 'succeeded', attempts: 2 });
  expect(await rig.ended(later)).toMatchObject({ status: 'succeeded', attempts: 1 });
  expect(worker.waitingFor()).toEqual([]);
});

describe('a drain', () => {
  it('finishes the job in hand, and takes no other', async () => {
    const rig = await WordCountRig.on(systems);
    const inHand = await rig.publish();
    const finish = latch();
    const run = jest.fn(() => finish.opened);
    const worker = await rig.start({ run });
    await until(() => run.mock.calls.length > 0);

    const drained = worker.drain();
    const other = await rig.enqueue();
    finish.open();
    await drained;

    expect(await rig.job(inHand)).toMatchObject({ status: 'succeeded' });
    expect(await rig.job(other)).toMatchObject({ status: 'queued', attempts: 0 });
    expect(await rig.system.peek(QUEUE)).toEqual([expect.stringContaining(other)]);
  });

  it('ends at its deadline, even if the handler ignores its signal', async () => {
    const rig = await WordCountRig.on(systems);
    const id = await rig.enqueue();
    const run = jest.fn(never);
    const worker = await rig.start({ run }, { DRAIN_SECONDS: '1' });
    const [job] = await until(() => run.mock.calls[0]);

    await worker.drain();

    expect(job.signal.aborted).toBe(true);
    expect(await rig.job(id)).toMatchObject({
      status: 'queued',
      last_error_category: 'interrupted',
    });
  });

  it('starts no handler for a claim that is answered after its deadline', async () => {
    const rig = await WordCountRig.on(systems);
    const [database, settings] = await rig.proxy('database');
    database.intercept((chunk) => (chunk.includes('take_jobs') ? 'hold' : 'pass'));
    const run = jest.fn(async () => 1);
    const worker = await rig.start({ run }, { ...settings, DRAIN_SECONDS: '0' });
    const id = await rig.publish();
    await until(() => database.held);

    const drained = worker.drain();
    // Timers of one length fire in order, so this one follows the deadline's.
    setTimeout(() => database.release(), 0);
    await drained;

    expect(run).not.toHaveBeenCalled();
    expect(await rig.job(id)).toMatchObject({ status: 'queued' });
  });

  it('does not wait for a probe that hangs', async () => {
    const rig = await WordCountRig.on(systems);
    const probe = jest.fn(never).mockRejectedValueOnce(new DependencyUnavailable('model', 'down'));
    const worker = await rig.start({ run: never, probe });
    await until(() => probe.mock.calls.length > 1);

    await expect(worker.drain()).resolves.toBeUndefined();
  });
});
