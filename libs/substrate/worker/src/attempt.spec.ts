import { once } from 'node:events';
import { LeaseLost } from '@mailroom/lease';
import { LONG_AGO, until, useSystems } from '@mailroom/testing';
import { WordCountRig } from './fixtures/word-count-rig';
import { JobFailure, SkipJob } from './handler';

const systems = useSystems();

describe('a failed attempt', () => {
  it('waits out a doubling backoff in SQL, until the ceiling', async () => {
    const rig = await WordCountRig.on(systems, { maxAttempts: 3 });
    const id = await rig.enqueue();
    const run = jest.fn(() => Promise.reject(new Error('cannot parse "salary\0 list"')));
    const { log } = await rig.start({ run }, { JOB_BACKOFF_SECONDS: '400' });

    for (const attempts of [1, 2]) {
      await rig.queueEmptied();
      await rig.wake(id);
      await rig.queueEmptied();
      expect(await rig.job(id)).toMatchObject({ status: 'queued', attempts });
      await rig.system.tables.update('job', { due_at: LONG_AGO }, { id });
      await rig.wake(id);
    }

    expect(await rig.ended(id)).toMatchObject({
      status: 'needs_attention',
      last_error_category: 'handler_error',
      last_error_detail: 'cannot parse "salary  list"',
    });
    expect(run).toHaveBeenCalledTimes(3);
    const delays = log.lines.filter(({ msg }) => msg === 'attempt failed');
    expect(delays.map(({ retryInMs }) => Math.ceil(retryInMs / 400_000))).toEqual([1, 2]);
    expect(JSON.stringify(log.lines)).not.toContain('salary');
  });

  it.each([
    ['corrupt', { run: () => Promise.reject(new JobFailure('corrupt', { permanent: true })) }],
    ['output_too_large', { run: async () => 'x'.repeat(256 * 1024) }],
    ['skipped', { run: () => Promise.reject(new SkipJob('skipped')), commit: async () => true }],
  ])('is not repeated when that cannot help: %s', async (category, handler) => {
    const rig = await WordCountRig.on(systems);
    await rig.startDispatcher();
    await rig.start(handler);

    expect(await rig.ended(await rig.publish())).toMatchObject({
      status: 'needs_attention',
      attempts: 1,
      last_error_category: category,
    });
  });
});

it('a skip ends the job with its reason and no output', async () => {
  const rig = await WordCountRig.on(systems);
  await rig.start({ run: () => Promise.reject(new SkipJob('not_text')), revision: 3 });

  expect(await rig.ended(await rig.enqueue())).toMatchObject({ status: 'succeeded' });
  expect(await rig.outputs()).toMatchObject([
    { body: null, skip_reason: 'not_text', handler_revision: 3 },
  ]);
});

it('the time limit aborts the handler, and its late result is dropped', async () => {
  const rig = await WordCountRig.on(systems, { maxAttempts: 1 });
  const run = ({ signal }) => once(signal, 'abort').then(() => 'late');
  await rig.start({ run }, { JOB_TIME_LIMIT_SECONDS: '1' });

  expect(await rig.ended(await rig.enqueue())).toMatchObject({ last_error_category: 'timeout' });
  expect(await rig.outputs()).toEqual([]);
});

it('a lost lease aborts the handler, and only the next attempt commits', async () => {
  const rig = await WordCountRig.on(systems);
  let reason;
  const run = async ({ id, attempt, signal }) => {
    if (attempt > 1) return attempt;
    await rig.system.tables.update('job', { lease_until: LONG_AGO }, { id });
    reason = await until(() => signal.reason);
    return attempt;
  };
  await rig.start({ run }, { JOB_LEASE_SECONDS: '3' });

  expect(await rig.ended(await rig.enqueue())).toMatchObject({ status: 'succeeded', attempts: 2 });
  expect(reason).toBeInstanceOf(LeaseLost);
  expect(await rig.outputs()).toMatchObject([{ body: '2' }]);
});

describe('a commit', () => {
  it('whose reply is lost stands, and the job does not run again', async () => {
    const rig = await WordCountRig.on(systems);
    const [database, settings] = await rig.proxy('database');
    let lostReplies = 0;
    database.intercept((_, from, link) => {
      if (from === 'client' || lostReplies > 0 || !link.client.includes('complete_job'))
        return 'pass';
      lostReplies += 1;
      return 'cut';
    });
    const run = jest.fn(async () => 1);
    await rig.start({ run }, settings);

    const id = await rig.enqueue();
    await rig.queueEmptied();

    expect(lostReplies).toBe(1);
    expect(run).toHaveBeenCalledTimes(1);
    expect(await rig.job(id)).toMatchObject({ status: 'succeeded', attempts: 1 });
  });

  it('that never gets through fails the attempt, though the lease is still renewed', async () => {
    const rig = await WordCountRig.on(systems, { maxAttempts: 1 });
    const [database, settings] = await rig.proxy('database');
    database.intercept((chunk) => (chunk.includes('complete_job') ? 'cut' : 'pass'));
    await rig.start({ run: async () => 1 }, { ...settings, JOB_LEASE_SECONDS: '3' });

    const job = await rig.ended(await rig.enqueue());

    expect(job).toMatchObject({ last_error_category: 'database_unavailable' });
  });
});

describe('an effect', () => {
  it.each([
    ['fails', () => Promise.reject(new Error('no reply'))],
    [
      'loses its lease',
      (rig, id) => rig.system.tables.update('job', { lease_until: LONG_AGO }, { id }),
    ],
  ])('never runs twice when its attempt then %s', async (_, fault) => {
    const rig = await WordCountRig.on(systems);
    const effect = jest.fn(fault);
    await rig.startDispatcher();
    await rig.start({ run: (job) => job.beginEffect().then(() => effect(rig, job.id)) });

    const job = await rig.ended(await rig.publish());

    expect(job).toMatchObject({
      status: 'needs_attention',
      last_error_category: 'outcome_unknown',
    });
    expect(effect).toHaveBeenCalledTimes(1);
  });

  it('cannot begin after the time limit', async () => {
    const rig = await WordCountRig.on(systems, { maxAttempts: 1 });
    const effect = jest.fn();
    const run = (job) => once(job.signal, 'abort').then(job.beginEffect).then(effect);
    await rig.start({ run }, { JOB_TIME_LIMIT_SECONDS: '1' });

    const job = await rig.ended(await rig.enqueue());

    expect(job).toMatchObject({ last_error_category: 'timeout', effect_started_at: null });
    expect(effect).not.toHaveBeenCalled();
  });
});
