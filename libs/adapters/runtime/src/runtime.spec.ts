import { getEventListeners } from 'node:events';
import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { backoffMs } from './backoff';
import { describeError, stackFrames } from './errors';
import { Settings } from './settings';
import { untilTick } from './waiting';
import { WakeSignal } from './wake-signal';

describe('settings', () => {
  const RULE = { default: 5, min: 1, max: 10 };

  test.each(['0', '11', '1.5', '-1', '5s', '1e1', 'five'])('%j is refused by name', (value) => {
    expect(() => new Settings({ LIMIT: value }).integer('LIMIT', RULE)).toThrow(
      `LIMIT must be a whole number from 1 to 10, not "${value}".`,
    );
  });

  test('an empty value is unset, and spaces around one do not count', () => {
    expect(new Settings({ LIMIT: '' }).integer('LIMIT', RULE)).toBe(5);
    expect(new Settings({ LIMIT: ' 7\r' }).integer('LIMIT', RULE)).toBe(7);
  });

  test('a secret comes from its variable or its file, never both', () => {
    const folder = mkdtempSync(join(tmpdir(), 'mailroom-test-'));
    const path = join(folder, 'secret');
    writeFileSync(path, '\uFEFFfrom a file\r\n');

    expect(new Settings({ KEY_FILE: path }).secret('KEY')).toBe('from a file');
    expect(() => new Settings({ KEY: 'x', KEY_FILE: path }).secret('KEY')).toThrow('both set');
    expect(() => new Settings({}).secret('KEY')).toThrow('Set KEY or KEY_FILE.');
    rmSync(folder, { recursive: true });
    expect(() => new Settings({ KEY_FILE: path }).secret('KEY')).toThrow('KEY_FILE cannot be read');
  });

  test('SECRETS_DIR follows a Kubernetes volume through an update that adds a file', () => {
    const folder = mkdtempSync(join(tmpdir(), 'mailroom-test-'));
    const at = (...parts) => join(folder, ...parts);
    const publish = (version, files) => {
      mkdirSync(at(version));
      for (const [name, value] of Object.entries(files)) writeFileSync(at(version, name), value);
      symlinkSync(version, at('..data_tmp'));
      renameSync(at('..data_tmp'), at('..data'));
    };
    const settings = new Settings({ SECRETS_DIR: folder });

    publish('..1', { KEY: 'first\n' });
    symlinkSync('..data/KEY', at('KEY'));
    expect([settings.secret('KEY'), settings.optionalSecret('NEW')]).toEqual(['first', undefined]);
    publish('..2', { KEY: 'second', NEW: 'new' });
    symlinkSync('..data/NEW', at('NEW'));

    expect([settings.secret('KEY'), settings.secret('NEW')]).toEqual(['second', 'new']);
    expect(settings.names()).toEqual(['SECRETS_DIR', 'KEY', 'NEW']);
    expect(() => new Settings({ SECRETS_DIR: folder, KEY: 'x' }).secret('KEY')).toThrow(
      'KEY and SECRETS_DIR/KEY are both set',
    );
    rmSync(folder, { recursive: true });
    expect(() => settings.secret('KEY')).toThrow('SECRETS_DIR cannot be read');
  });
});

test('backoff doubles up to its cap, and jitter takes off at most a quarter', () => {
  const rule = { firstMs: 1000, capMs: 60_000 };
  const noJitter = () => 0;
  expect([1, 2, 3, 7, 5000].map((failures) => backoffMs(failures, rule, noJitter))).toEqual([
    1000, 2000, 4000, 60_000, 60_000,
  ]);
  expect(backoffMs(1, rule, () => 0.5)).toBe(875);

  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 5000 }),
      fc.double({ min: 0, max: 1, noNaN: true }),
      (failures, random) => {
        const share = backoffMs(failures, rule, () => random) / backoffMs(failures, rule, noJitter);
        return share >= 0.75 && share <= 1;
      },
    ),
    { seed: 1 },
  );
});

test('a described error carries no credential', () => {
  const error = new Error(
    'GET http://h/c?sp=r&sig=abc%3D&se=1, postgres://app:p@ss@h/db, AccountKey=abc==;x',
  );

  expect(describeError(error)).toBe(
    'GET http://h/c?sp=r&sig=[hidden]&se=1, postgres://app:[hidden]@h/db, AccountKey=[hidden];x',
  );
});

test("stack frames leave out the message, which may quote a user's file", () => {
  const frames = stackFrames(new Error('secret\n    at secret'));

  expect(frames[0]).toContain('runtime.spec.ts');
  expect(frames.join()).not.toContain('secret');
});

test('a ring that comes while the loop is busy ends its next wait, and only that one', async () => {
  jest.useFakeTimers();
  const wakeSignal = new WakeSignal();
  const { signal } = new AbortController();
  const woken = jest.fn();
  wakeSignal.ring();

  await wakeSignal.wait(1000, signal);
  void wakeSignal.wait(1000, signal).then(woken);
  await jest.advanceTimersByTimeAsync(999);
  expect(woken).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1);

  expect(woken).toHaveBeenCalled();
  jest.useRealTimers();
});

test('after a ring a loop looks again soon, and then ever less often', async () => {
  jest.useFakeTimers();
  const wakeSignal = new WakeSignal(20, 40);
  const { signal } = new AbortController();
  const waited = async () => {
    const start = performance.now();
    await Promise.all([wakeSignal.wait(1000, signal), jest.runAllTimersAsync()]);
    return performance.now() - start;
  };

  const waits = [await waited()];
  wakeSignal.ring();
  while (waits.length < 6) waits.push(await waited());

  expect(waits).toEqual([1000, 0, 40, 160, 640, 1000]);
  jest.useRealTimers();
});

test('the first ring is answered at once, and those that follow it closely share one round', async () => {
  jest.useFakeTimers();
  const wakeSignal = new WakeSignal(20);
  const { signal } = new AbortController();
  const woken = jest.fn();
  wakeSignal.ring();
  await wakeSignal.wait(1000, signal);

  wakeSignal.ring();
  void wakeSignal.wait(1000, signal).then(woken);
  await jest.advanceTimersByTimeAsync(19);
  wakeSignal.ring();
  expect(woken).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1);
  expect(woken).toHaveBeenCalledTimes(1);

  void wakeSignal.wait(1000, signal).then(woken);
  await jest.advanceTimersByTimeAsync(999);
  expect(woken).toHaveBeenCalledTimes(1);
  jest.useRealTimers();
});

test('a stop ends any wait of a loop, which listens for it only once', async () => {
  const wakeSignal = new WakeSignal();
  const stopping = new AbortController();
  await wakeSignal.wait(1, stopping.signal);
  const waiting = wakeSignal.wait(3_600_000, stopping.signal);
  expect(getEventListeners(stopping.signal, 'abort')).toHaveLength(1);

  stopping.abort();
  await waiting;
});

test.each([
  [4300, 700, 700],
  [5010, 990, 4990],
  [4999, 1001, 5001],
])('at %d ms, loops of one and five seconds wait for ticks that they share', (now, one, five) => {
  const clock = jest.spyOn(performance, 'now').mockReturnValue(now);
  const waits = [untilTick(1000), untilTick(5000)];
  clock.mockRestore();

  expect(waits).toEqual([one, five]);
});
