import { FileOutput, JobFailure, JobHandler, SkipJob, TextOutput } from '@mailroom/worker';
import { Module } from '@nestjs/common';
import { WORD_COUNT_WORKER } from '../test-system';
import { tryHandler, useWorker } from '.';

const fails = (error) => ({ run: () => Promise.reject(error) });
const pages = [{ number: 1, text: 'one', source: 'ocr' }];

describe('tryHandler', () => {
  test('gives a handler the type and size of a file', async () => {
    const file = `${__dirname}/../../README.md`;
    expect(await tryHandler({ run: (job) => job.describeContent() }, { file })).toEqual({
      outcome: 'succeeded',
      output: { contentType: 'text/plain', size: expect.any(Number) },
    });
  });

  test('gives a handler its text by page, and joined', async () => {
    const { output } = await tryHandler({ run: (job) => job.openText() }, { text: ['a', 'b'] });
    expect(output).toMatchObject({ pages: [{ number: 1 }, { number: 2 }], text: 'a\n\nb' });
  });

  test.each([
    [new FileOutput(Buffer.from('a'), 'a/b'), { contentType: 'a/b', bytes: Buffer.from('a') }],
    [new TextOutput(pages), { pages }],
    [{ at: new Date(0), gone: undefined }, { at: '1970-01-01T00:00:00.000Z' }],
  ])('returns result %# as it would be stored', async (result, output) => {
    const outcome = await tryHandler({ run: async () => result }, {});
    expect(outcome).toEqual({ outcome: 'succeeded', output });
  });

  test.each([
    [fails(new SkipJob('no_use')), { outcome: 'skipped', reason: 'no_use' }],
    [fails(new JobFailure('corrupt')), { outcome: 'failed', category: 'corrupt' }],
    [{ run: (job) => job.openContent() }, { outcome: 'skipped', reason: 'content_blocked' }],
  ])('names ending %#', async (handler, outcome) => {
    expect(await tryHandler(handler, { content: 'a', blocked: true })).toEqual(outcome);
  });

  test('throws a bug, and says what an input lacks', async () => {
    await expect(tryHandler(fails(new TypeError('a bug')), {})).rejects.toThrow('a bug');
    await expect(tryHandler({ run: (job) => job.openText() }, {})).rejects.toThrow('no `text`');
  });
});

describe('useWorker', () => {
  let work;

  @JobHandler('word-count')
  class Careless {
    run(job) {
      return work(job);
    }
  }
  @Module({ providers: [Careless] })
  class CarelessModule {}

  const worker = useWorker(WORD_COUNT_WORKER, CarelessModule, Careless);

  test.each([
    ['duplicate', 1],
    ['crash', 2],
    ['lost lease', 2],
  ])('after a %s, it shows that an unguarded effect happened %i times', async (fault, times) => {
    let charges = 0;
    work = async () => ++charges;

    expect(await worker.run({}, fault)).toEqual({ outcome: 'succeeded', output: times });
    expect(charges).toBe(times);
  });

  test('after a crash, it shows that a guarded effect is left to an operator', async () => {
    let charges = 0;
    work = (job) => job.beginEffect().then(() => ++charges);

    expect(await worker.run({}, 'crash')).toEqual({
      outcome: 'failed',
      category: 'outcome_unknown',
    });
    expect(charges).toBe(1);
  });

  test('it reports a skip', async () => {
    work = () => Promise.reject(new SkipJob('no_use'));
    expect(await worker.run({})).toEqual({ outcome: 'skipped', reason: 'no_use' });
  });
});
