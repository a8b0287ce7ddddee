import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { until } from '@mailroom/testing';
import { buildSync } from 'esbuild';
import { Cores, Spare, withSandboxes } from './index';

const folder = mkdtempSync(join(tmpdir(), 'mailroom-share-out-'));
beforeAll(() => {
  const entryPoints = [join(__dirname, 'fixtures/answering.ts')];
  buildSync({ entryPoints, outfile: join(folder, 'main.cjs'), bundle: true, platform: 'node' });
});
afterAll(() => rmSync(folder, { recursive: true }));

const askEach = (
  questions,
  cores,
  { file = 'file', spare = undefined, signal = new AbortController().signal } = {},
) =>
  withSandboxes(
    {
      folder,
      options: {},
      limits: { memoryBytes: 600e6, seconds: 60, pages: 1, pixels: 1, resultBytes: 1000 },
      open: async () => Readable.from([Buffer.from(file)]),
      signal,
      spare,
    },
    (asker) => asker.askEach(questions, cores),
  );
const numbered = (count, rest) => Array.from({ length: count }, (_, id) => ({ id, ...rest }));
const processes = ({ result }) => new Set(result.map(({ pid }) => pid)).size;

test.each([
  [1, 1],
  [2, 2],
  [16, 2],
])('with %i cores and memory for two, %i sandboxes answer, in order', async (cores, expected) => {
  const outcome = await askEach(numbered(8, { ms: 400 }), new Cores(cores));

  expect(outcome.result).toMatchObject(numbered(8, { file: 'file' }));
  expect(processes(outcome)).toBe(expected);
});

test('sandboxes that outgrow their shared memory leave the file to one, and lose no answer', async () => {
  const outcome = await askEach(numbered(3, { holds: 350e6, ms: 1000 }), new Cores(2));

  expect(outcome.result).toMatchObject(numbered(3));
  expect(processes(outcome)).toBe(1);
});

test('a spare serves one file, and the next gets another', async () => {
  const spare = new Spare(folder, [], 600e6);
  const read = async (file) => (await askEach([{}], new Cores(1), { file, spare })).result[0];

  const answers = [await read('one'), ...(await Promise.all([read('two'), read('three')]))];
  await spare.end();

  expect(answers.map(({ file }) => file)).toEqual(['one', 'two', 'three']);
  expect(processes({ result: answers })).toBe(3);
});

test('a refusal from any of them refuses the file, with its detail', async () => {
  expect(await askEach([{ ms: 300 }, { pages: 1200 }], new Cores(2))).toMatchObject({
    status: 'refused',
    reason: 'too_many_pages',
    detail: 'The file has 1,200 pages, and the limit is 1.',
  });
});

test('a short file does not wait for cores that a long one holds, and they are given back', async () => {
  const cores = new Cores(2);
  const job = new AbortController();
  const long = askEach(numbered(9, { ms: 600_000 }), cores, { file: 'long', signal: job.signal });
  await until(() => !cores.hasIdle);

  const short = await askEach([{}, {}], cores, { file: 'short' });
  job.abort(new Error('lease lost'));

  expect(short.result).toMatchObject([{ file: 'short' }, { file: 'short' }]);
  await expect(long).rejects.toThrow('lease lost');
  expect(processes(await askEach(numbered(8, { ms: 400 }), cores))).toBe(2);
});
