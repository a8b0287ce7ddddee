import { DependencyUnavailable } from '@mailroom/runtime';
import { VerdictWatch } from './verdict-watch';

const key = { workspaceId: 'workspace', id: 'document' };
const clean = { ...key, securityStatus: 'clean' };
const staying = () => new AbortController().signal;
let watch;
let isDown;

beforeEach(() => {
  jest.useFakeTimers();
  isDown = true;
  watch = new VerdictWatch({
    onHint: () => ({ pollMs: 1000 }),
    call: async () => {
      if (isDown) throw new DependencyUnavailable('database', 'a failover');
      return [clean];
    },
  });
});
afterEach(() => {
  watch.close();
  jest.useRealTimers();
});

test('an accepted upload gets its verdict after an outage that is shorter than its wait', async () => {
  const answer = watch.read(key, 30_000, staying, true).catch((error) => error);

  await jest.advanceTimersByTimeAsync(5000);
  isDown = false;
  await jest.advanceTimersByTimeAsync(1000);

  expect(await answer).toEqual(clean);
});

test('a plain read hears of an outage at once', async () => {
  await expect(watch.read(key, 30_000, staying)).rejects.toThrow(DependencyUnavailable);
});
